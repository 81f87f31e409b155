import type { Comparison } from './comparison';
import type { FigureChange } from './figure-changes';
import { type Phrase, phraseAt, repliesWith } from './phrase';
import type { Span } from './phrase-search';
import { type ChangedPhrase, markTold } from './phrases';
import { spanAt, textAt } from './quote';
import type { Reading } from './read';
import { type TokenTable, tokensIn } from './token-table';
import { spellingOf } from './tokens';

/** A figure that changed in this many pairs is no accident of a new line's digits. */
const FIRM_PAIRS = 3;
const MOST_QUOTED = 300;

function clauseAround(table: TokenTable, reply: number, { start, end }: Span): Phrase | undefined {
  let from = table.firsts[reply] as number;
  const last = from + tokensIn(table, reply);
  while (from < last && (table.ends[from] as number) <= start) from++;
  if (from === last) return;
  let to = from + 1;
  while (!table.breaks[from]) from--;
  while (table.ids[to] && (!table.breaks[to] || (table.starts[to] as number) < end)) to++;
  return phraseAt(table, from, to - from);
}

/** Marks the clauses that differ by a changed figure, or "the fee is 18" would also be told as a new phrase. */
export function markFigures(table: TokenTable, { partnerOf }: Comparison, changes: FigureChange[]): Uint8Array {
  const told = new Uint8Array(table.ids.length);
  const firm = changes.filter(({ sightings }) => !partnerOf || sightings.length >= FIRM_PAIRS);
  for (const { sightings } of firm.slice(0, 50)) {
    const showing = new Set(sightings.flatMap(({ live, candidate }) => [live, candidate]));
    for (const { live, candidate, from, to } of sightings.slice(0, 20)) {
      for (const clause of [clauseAround(table, live, from), clauseAround(table, candidate, to)]) {
        const replies = clause ? repliesWith(table, clause) : [];
        const isMostly = replies.filter((reply) => showing.has(reply)).length >= replies.length / 2;
        if (clause && (isMostly || !partnerOf)) markTold(told, clause);
      }
    }
  }
  return told;
}

/** A very long phrase, such as a whole stock reply, is quoted up to the end of a clause. */
export function quotedPart(table: TokenTable, phrase: Phrase): Phrase {
  const start = phrase.at[0] as number;
  let length = phrase.length;
  while (length > 1 && textAt(table, start, length).length > MOST_QUOTED) length--;
  if (length === phrase.length) return phrase;
  const clauses = table.breaks.subarray(start, start + length + 1).lastIndexOf(1);
  return { at: phrase.at, length: clauses > length / 3 ? clauses : length };
}

function cutOut(text: string, spans: Span[]): string {
  let [rest, read] = ['', 0];
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    // Its marks go with it: the bullet before it, and the question mark after it.
    rest += text.slice(read, Math.max(read, start)).replace(/[-*#•>\s\p{Sc}\p{Ps}\p{Pi}]{1,8}$/u, '');
    read = Math.max(read, end + (/^(?:[\p{P}~～]|\uFE0F)*\s*/u.exec(text.slice(end, end + 8))?.[0].length ?? 0));
  }
  return rest + text.slice(read);
}

export type Rest = ReturnType<typeof withoutPhrases>;

/** The replies without the phrases found. One that held nothing else is undefined. */
export function withoutPhrases(
  table: TokenTable,
  { liveTotal }: Comparison,
  readings: Reading[],
  phrases: ChangedPhrase[],
) {
  const found = phrases.flatMap(({ phrase: { at, length } }) =>
    Array.from(at, (start) => spanAt(table, start, length)),
  );
  const spans = readings.map((): Span[] => []);
  for (const span of found) spans[span.reply]?.push(span);
  const rests = readings.map(({ plain }, reply) => cutOut(plain, spans[reply] ?? []));
  const overlaps = (reply: number, { start, end }: Span) =>
    spans[reply]?.some((span) => span.start < end && start < span.end);
  const areCommon = [spans.slice(0, liveTotal), spans.slice(liveTotal)].some(
    (side) => side.filter(({ length }) => length).length > side.length / 2,
  );
  return {
    /** Whether most replies of a side carry one. */
    areCommon,
    /** While enough replies carry none, those that do are left out: a line may have more to it than was found. */
    isLeftOut: (reply: number) => !areCommon && !!spans[reply]?.length,
    texts: readings.map(({ written, plain }, reply) => {
      if (!spans[reply]?.length || written !== plain) return written;
      return /[\p{L}\p{N}]/u.test(rests[reply] ?? '') ? rests[reply] : undefined;
    }),
    /** Characters, by reply. */
    removed: readings.map(({ plain }, reply) => plain.length - (rests[reply]?.length ?? 0)),
    /** False for a figure that only seems changed because a phrase came or went. */
    keeps: ({ sightings }: FigureChange) =>
      sightings.length >= FIRM_PAIRS ||
      sightings.some(({ live, candidate, from, to }) => {
        if (!spans[live]?.length && !spans[candidate]?.length) return true;
        if (overlaps(live, from) || overlaps(candidate, to)) return false;
        return spellingOf(rests[live] ?? '') !== spellingOf(rests[candidate] ?? '');
      }),
  };
}
