import { diffArrays } from 'diff';

export type DiffPiece = { text: string; marked: boolean };
export type DiffLine = { kind: 'same' | 'added' | 'removed'; number: number; pieces: DiffPiece[] };

// Chinese has no spaces to split on.
const WORDS = new Intl.Segmenter('zh', { granularity: 'word' });
/** Past these, text is shown as replaced whole, since finding the least change takes quadratic time. */
const LONGEST_LINE = 5000;
const MOST_EDITS = 1000;
const FURTHEST_PARTNER = 8;

const whole = (text: string): DiffPiece[] => [{ text, marked: false }];
const compare = (before: string[], after: string[]) =>
  diffArrays(before, after, { maxEditLength: MOST_EDITS }) ?? [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
const wordsOf = (text: string) =>
  text.length > LONGEST_LINE ? [text] : Array.from(WORDS.segment(text), ({ segment }) => segment);

/** A changed Chinese word can shift where the next ones split: 七天|内 becomes 十五|天内. */
function sharedEnding(one: string, other: string) {
  let length = 0;
  while (one.at(-1 - length) === other.at(-1 - length) && /\p{Script=Han}/u.test(one.at(-1 - length) ?? '')) length++;
  return length;
}

/** Both texts, with the words that the other lacks marked. */
export function markWords(before: string, after: string): { before: DiffPiece[]; after: DiffPiece[] } {
  const changes = compare(wordsOf(before), wordsOf(after)).flatMap((change, at, all) => {
    const other = all[at + (change.removed ? 1 : -1)];
    const replaced = change.removed ? other?.added : change.added && other?.removed;
    if (!other || !replaced) return { ...change, marked: change.added || change.removed };
    const text = change.value.join('');
    const end = text.length - sharedEnding(text, other.value.join(''));
    return [
      { ...change, value: [text.slice(0, end)], marked: true },
      { ...change, value: [text.slice(end)], marked: false },
    ];
  });
  const side = (without: 'added' | 'removed') =>
    changes
      .filter((change) => !change[without])
      .map((change) => ({ text: change.value.join(''), marked: change.marked }))
      .filter(({ text }) => text);
  return { before: side('added'), after: side('removed') };
}

/** The share of neighbouring characters that two lines have in common. */
function likeness(one: string, other: string) {
  const pairs = (text: string) => new Set(Array.from(text.trim(), (_, at) => text.trim().slice(at, at + 2)));
  const [ours, theirs] = [pairs(one.slice(0, 200)), pairs(other.slice(0, 200))];
  return [...ours].filter((pair) => theirs.has(pair)).length / Math.max(1, Math.min(ours.size, theirs.size));
}

/** Marks each removed line against the added line that it became, if any. */
function pairUp(removed: DiffLine[], added: DiffLine[]) {
  const textOf = (line: DiffLine) => line.pieces[0]?.text ?? '';
  let from = 0;
  for (const line of removed) {
    const candidates = added.slice(from, from + FURTHEST_PARTNER);
    const scores = candidates.map((candidate) => likeness(textOf(line), textOf(candidate)));
    const best = scores.indexOf(Math.max(0.3, ...scores));
    const partner = candidates[best];
    if (!partner) continue;
    ({ before: line.pieces, after: partner.pieces } = markWords(textOf(line), textOf(partner)));
    from += best + 1;
  }
}

export function diffLines(before: string, after: string): DiffLine[] {
  const split = (text: string) => (text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : []);
  const counts = { before: 0, after: 0 };
  const runs = compare(split(before), split(after)).map(({ value, added, removed }) =>
    value.map((text): DiffLine => {
      if (!added) counts.before++;
      if (!removed) counts.after++;
      return {
        kind: added ? 'added' : removed ? 'removed' : 'same',
        number: removed ? counts.before : counts.after,
        pieces: whole(text),
      };
    }),
  );
  for (const [index, run] of runs.entries()) {
    const next = runs[index + 1];
    if (run[0]?.kind === 'removed' && next?.[0]?.kind === 'added') pairUp(run, next);
  }
  return runs.flat();
}
