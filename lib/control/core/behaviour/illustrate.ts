import type { Database } from '@/lib/adapters/database/client';
import { type Example, type Finding, findPhrase, phraseFinder, type Span } from '@/lib/domain/behaviour';
import { FORMAT_PATTERNS } from '@/lib/domain/behaviour/formats';
import { findPersonalData, similarity } from '@/lib/domain/detectors';
import { wordsOfReply } from '@/lib/domain/ratio-definitions/rules';
import { shorten } from '@/lib/domain/wording';
import { findCarriers } from './carriers';
import { bySide, countCustomers, type Located, type Replies, SIDES, type Side, strongerSide } from './compare';
import { excerptOf } from './excerpt';
import type { Carrier, Caution, Examples } from './schema';

const MOST_EXAMPLES = 3;
const QUESTION_CHARACTERS = 200;

/** A finding with all that a reader is shown of it. `figureExamples` has a list for each changed figure. */
export type Illustrated = Pick<Located, 'finding' | 'guards'> & {
  examples: Examples;
  figureExamples: Examples[];
  carriers: Carrier[];
  caution?: Caution;
  /** Its phrase is in no row, prompt or reply to a case. */
  isFromTurns?: boolean;
  /** Its phrase is mostly a key of JSON, where a list of words does not look. */
  isKey?: boolean;
};

/** `bundles` lacks a side whose calls were passed through. */
export type Setting = { project: string; mayQuoteTurns: boolean; bundles: Partial<Record<Side, string>> };

function marksOf(finding: Finding, text: string): Span[] {
  if (finding.kind === 'phrase') return findPhrase(text, finding.text);
  if (finding.kind !== 'format') return [];
  const matches = text.matchAll(new RegExp(`(?:${FORMAT_PATTERNS[finding.format]})+`, 'gu'));
  return Array.from(matches, ({ index, 0: match }) => ({ start: index, end: index + match.length }));
}

/** Real customers seldom ask the very same, so a reply gets the other side's to the most similar question. */
function withCounterpart(example: Example, finding: Finding, replies: Replies): Example {
  const [side, other] = example.live === undefined ? (['candidate', 'live'] as const) : SIDES;
  const asked = replies[side][example[side] ?? -1]?.question.slice(0, QUESTION_CHARACTERS);
  if (asked === undefined || example[other] !== undefined) return example;
  const nearest = replies[other]
    .map(({ question, reply }, at) => ({ at, reply, score: similarity(asked, question.slice(0, QUESTION_CHARACTERS)) }))
    .sort((a, b) => b.score - a.score)
    .find(({ reply }) => !marksOf(finding, reply).length);
  return { ...example, [other]: nearest?.at };
}

function originOf(
  finding: Finding,
  replies: Replies,
  carriers: Carrier[],
): Pick<Illustrated, 'caution' | 'isFromTurns' | 'isKey'> {
  if (finding.kind !== 'phrase') return {};
  const find = phraseFinder(finding.text);
  const told = [...replies.live, ...replies.candidate].filter(({ reply }) => find(reply).length);
  // The phrase may hold only a part of a number or an address.
  function overlapsPersonalData(reply: string) {
    const spans = find(reply);
    return findPersonalData(reply).some((data) => spans.some(({ start, end }) => start < data.end && data.start < end));
  }
  const isFromTurns = carriers.length === 0 && told.every(({ requestId }) => requestId);
  const isKey = 2 * told.filter(({ reply }) => find(wordsOfReply(reply)).length).length < told.length;
  if (findPersonalData(finding.text).length || told.some(({ reply }) => overlapsPersonalData(reply)))
    return { isFromTurns, isKey, caution: 'personal_data' };
  return { isFromTurns, isKey, caution: isFromTurns && countCustomers(told) <= 1 ? 'one_customer' : undefined };
}

async function carriersBySide(db: Database, found: Located[], { project, bundles }: Setting) {
  const carriers: Partial<Record<Side, Map<string, Carrier[]>>> = {};
  for (const side of SIDES) {
    const phrases = found.flatMap(({ finding }) =>
      finding.kind === 'phrase' && strongerSide(finding) === side ? finding.text : [],
    );
    const bundle = bundles[side];
    if (bundle && phrases.length) carriers[side] = await findCarriers(db, project, side, bundle, [...new Set(phrases)]);
  }
  return carriers;
}

export async function illustrate(db: Database, found: Located[], setting: Setting): Promise<Illustrated[]> {
  const carrying = await carriersBySide(db, found, setting);
  return found.map(({ finding, replies, guards }) => {
    function quote(examples: Example[], mark: (text: string, side: Side) => Span[]): Examples {
      const quoted = examples.map((example) =>
        bySide((side) => {
          const shown = replies[side][example[side] ?? -1];
          if (!shown || (shown.requestId && !setting.mayQuoteTurns)) return;
          const { question, reply, requestId, row } = shown;
          return {
            question: shorten(question, QUESTION_CHARACTERS),
            requestId,
            row,
            ...excerptOf(reply, mark(reply, side)),
          };
        }),
      );
      return quoted.filter(({ live, candidate }) => live || candidate).slice(0, MOST_EXAMPLES);
    }
    const figureExamples = (finding.kind === 'figure' ? finding.figures : []).map(({ from, to, examples }) =>
      quote(examples, (text, side) => findPhrase(text, side === 'live' ? from : to)),
    );
    const carriers = (finding.kind === 'phrase' && carrying[strongerSide(finding)]?.get(finding.text)) || [];
    const pairs = finding.examples.map((example) => withCounterpart(example, finding, replies));
    const examples = figureExamples[0] ?? quote(pairs, (text) => marksOf(finding, text));
    return { finding, guards, examples, figureExamples, carriers, ...originOf(finding, replies, carriers) };
  });
}
