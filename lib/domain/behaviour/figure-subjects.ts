import { type Figure, figuresIn, isSameValue } from './figures';
import { tokensOf, weightOf } from './tokens';

/** A figure, with the words that say what it is a figure of. */
export type Statement = Figure & { subject: string; terms: string[]; key: string };

/** What joins a subject to its figure, and may be put in many ways. */
const LINKS_EN =
  'a|an|the|our|your|my|its|it|this|that|we|i|you|is|are|was|were|be|s|ll|will|would|has|have|of|at|in|on|to|for|from|by|and|or|but|so|now|just|only|about|around|approximately|currently|usually|still|within|costs?|takes?|comes?|please|there';
const LINKS_ZH =
  '公元|大约|大概|目前|现在|一般|通常|需要|只需|只要|左右|我们|本店|它|他|她|您|你|的|是|为|约|在|于|有|需|要|了|和|或|至|到|请|仅';
const LINK = `\\b(?:${LINKS_EN})\\b|${LINKS_ZH}`;
const ANY_LINK = new RegExp(LINK, 'gi');
const MARKS = String.raw`[\s:：*_#>•'’"=|~～、()（）[\]-]`;
const LOOSE_END = new RegExp(`(?:(?<![作因行成所现])(?:${LINK})|${MARKS})$`, 'i');
const LOOSE_START = new RegExp(String.raw`^(?:\b(?:${LINKS_EN})\b|我们|本店|[它他她您你]的?|的|${MARKS})`, 'i');
const CLAUSE_END = /[\n,;!?，。；！？]|\.(?=\s|$)/;
const REACH = 60;

function strip(text: string): string {
  for (let before = ''; before !== text; ) [before, text] = [text, text.replace(LOOSE_END, '')];
  for (let before = ''; before !== text; ) [before, text] = [text, text.replace(LOOSE_START, '')];
  return text.replace(/[\s*]+/g, ' ').toWellFormed();
}

const termsOf = (subject: string) =>
  tokensOf(subject.replace(ANY_LINK, ' ')).map((term) => term.replace(/(?<=..)s$/, ''));
const weigh = (terms: string[]) => terms.reduce((sum, term) => sum + weightOf(term), 0);

export function statementsIn(text: string): Statement[] {
  const statements: Statement[] = [];
  const figures = figuresIn(text);
  for (const [at, figure] of figures.entries()) {
    const previous = statements.at(-1);
    const from = Math.max(previous?.end ?? 0, figure.start - REACH);
    const clauses = text.slice(from, figure.start).split(CLAUSE_END);
    const isCut = clauses.length === 1 && from > (previous?.end ?? 0);
    let subject = strip((clauses.at(-1) ?? '').replace(isCut ? /^\w+/ : /^\s*\d+[.)、]/, ''));
    const isListed = previous?.kind === figure.kind && /^[,，]\s*$/.test(text.slice(from, figure.start));
    if (!subject && previous && (clauses.length === 1 || isListed)) subject = previous.subject;
    else if (weigh(termsOf(subject)) < 2) {
      // As in "$5 delivery fee" and 满 99 元包邮.
      const following = text.slice(figure.end, Math.min(figures[at + 1]?.start ?? text.length, figure.end + REACH));
      const after = strip(following.split(CLAUSE_END)[0] ?? '');
      subject = subject && after ? `${subject}…${after}` : subject || after;
    }
    const terms = termsOf(subject);
    statements.push({ ...figure, subject, terms, key: `${figure.kind} ${terms}` });
  }
  return statements;
}

export const hasSameSubject = (a: Statement, b: Statement) => a.key === b.key;

/** One subject says all that the other does: "delivery" and "standard delivery fee", but not two sizes of latte. */
function hasNearSubject(a: Statement, b: Statement): boolean {
  if (a.kind !== b.kind || !a.kind) return false;
  if (a.terms.length > b.terms.length) return hasNearSubject(b, a);
  return a.terms.every((term) => b.terms.includes(term)) && weigh(a.terms) >= 2;
}

/** The figures of one subject that two replies to one question give differently. */
export function differencesOf(before: Statement[], after: Statement[]): [Statement, Statement][] {
  const [left, right] = [new Set(before), new Set(after)];
  const differences: [Statement, Statement][] = [];
  type Match = (a: Statement, b: Statement) => boolean;
  function cancel(matches: Match) {
    for (const a of left) {
      const b = [...right].find((other) => isSameValue(a, other) && matches(a, other));
      if (b && left.delete(a)) right.delete(b);
    }
  }
  /** In order, and only where each side has as many: else nobody can say which became which. */
  function pair(matches: Match) {
    for (const a of left) {
      const theirs = [...right].filter((other) => matches(a, other));
      const [b] = theirs;
      if (!b || [...left].filter((other) => matches(other, b)).length !== theirs.length) continue;
      if (left.delete(a) && right.delete(b) && !isSameValue(a, b)) differences.push([a, b]);
    }
  }
  const isAlone = (one: Statement, all: Statement[]) => all.filter(({ kind }) => kind === one.kind).length === 1;
  cancel(hasSameSubject);
  cancel(hasNearSubject);
  pair((a, b) => a.terms.length > 0 && hasSameSubject(a, b));
  cancel(() => true);
  pair(hasNearSubject);
  // "18 元。" names no subject, because the question did. A reply's only link or phone number needs none.
  const needsNoSubject: Match = (a, b) => !a.terms.length || !b.terms.length || /^(?:link|email)$/.test(a.kind);
  const isAnswer: Match = (a, b) => !!a.kind || (!a.terms.length && !b.terms.length);
  pair(
    (a, b) => a.kind === b.kind && needsNoSubject(a, b) && isAnswer(a, b) && isAlone(a, before) && isAlone(b, after),
  );
  return differences;
}
