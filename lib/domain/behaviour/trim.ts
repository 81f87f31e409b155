import { isCommon, isDangling, wordsOf } from './common-words';
import { beyond, EDGES, type Edge, isAtBreak, type Phrase, phraseAt, repliesWith, shareOf, where } from './phrase';
import { cutsWord, textAt } from './quote';
import type { Sides } from './sides';

/** Replies that loop have one phrase at thousands of places. */
const MOST_STEPS = 500_000;

/** Without `count` tokens at one edge, and wherever else the rest is found. */
function without(sides: Sides, phrase: Phrase, edge: Edge, count: number): Phrase {
  return phraseAt(sides.table, (phrase.at[0] as number) + (edge < 0 ? count : 0), phrase.length - count);
}

/** Whether the replies that carry a phrase would have had this part of it anyway. */
function wasThere({ table, partnerOf, inMore, inLess, scale, moreTotal }: Sides, carriers: number[], part: Phrase) {
  const times = new Map<number, number>();
  for (const start of part.at)
    times.set(table.replyAt[start] as number, (times.get(table.replyAt[start] as number) ?? 0) + 1);
  const timesIn = (reply: number) => times.get(reply) ?? 0;
  const inPartners = partnerOf ? carriers.filter((reply) => timesIn(partnerOf(reply)) >= timesIn(reply)) : [];
  if (inPartners.length >= 0.7 * carriers.length) return true;
  const [more, usual] = [inMore(part).at.length, inLess(part).at.length * scale];
  const inCarriers = carriers.reduce((sum, reply) => sum + timesIn(reply), 0);
  if (inCarriers / carriers.length - usual / moreTotal < 0.5) return true;
  // Had it come with the phrase, there would be one more of it for each carrier.
  const missing = carriers.length - (more - usual);
  return missing > Math.max(carriers.length / 2, 2.3 * Math.sqrt(more + usual * scale));
}

/** How many tokens at an edge are whole clauses that did not change, such as the stock reply that a new line follows. */
function contextAt(sides: Sides, phrase: Phrase, edge: Edge): number {
  const { table, inMore, inLess } = sides;
  const [own, inward] = [inMore(phrase), -edge as Edge];
  const carriers = repliesWith(table, own);
  const outermost = (own.at[0] as number) + (edge > 0 ? phrase.length - 1 : 0);
  let [part, context] = [phraseAt(table, outermost, 1), 0];
  for (let [length, steps] = [1, 0]; length < phrase.length && steps < MOST_STEPS && inLess(part).at.length; length++) {
    steps += part.at.length;
    const endsHere = shareOf(own, (start) => table.breaks[start + (edge > 0 ? phrase.length - length : length)]) >= 0.7;
    if ((endsHere || isAtBreak(table, inLess(part), inward)) && wasThere(sides, carriers, part)) context = length;
    const next = table.ids[outermost + inward * length];
    const { at } = where(part, (start) => table.ids[beyond(start, length, inward)] === next);
    part = { at: inward > 0 ? at : at.map((start) => start - 1), length: length + 1 };
  }
  return context;
}

/** A line that is only said several times over is no new line. */
function onceOnly(sides: Sides, phrase: Phrase): Phrase {
  const start = phrase.at[0] as number;
  const tokens = sides.table.ids.subarray(start, start + phrase.length);
  for (let period = 2; period <= phrase.length / 2; period++) {
    if (!tokens.subarray(period).every((id, at) => id === tokens[at])) continue;
    const once = phraseAt(sides.table, start, period);
    return sides.count(once).usual > sides.count(phrase).more / 2 ? once : phrase;
  }
  return phrase;
}

export function trimContext(sides: Sides, grown: Phrase): Phrase {
  let phrase = onceOnly(sides, grown);
  for (const edge of EDGES) {
    for (let round = 0; round < 4 && sides.excessOf(phrase) > 0; round++) {
      const context = contextAt(sides, phrase, edge);
      if (!context) break;
      phrase = without(sides, phrase, edge, context);
    }
  }
  return phrase;
}

function isRagged(sides: Sides, phrase: Phrase, edge: Edge): boolean {
  const own = sides.inMore(phrase);
  if (isAtBreak(sides.table, own, edge)) return false;
  if (cutsWord(sides.table, own, edge)) return true;
  // A long line that only one side has is quoted as it is.
  if (phrase.length > 5 && !sides.count(phrase).less) return false;
  return isDangling(textAt(sides.table, own.at[0] as number, own.length), edge);
}

/** How many tokens at the end only start the next clause, as in "…, because". */
function stubOf({ table, inMore }: Sides, phrase: Phrase): number {
  const own = inMore(phrase);
  const start = own.at[0] as number;
  const from = table.breaks.subarray(start, start + own.length).lastIndexOf(1);
  const stub = own.length - from;
  if (from < 1 || stub > 3 || isAtBreak(table, own, 1)) return 0;
  return wordsOf(textAt(table, start + from, stub)).every(isCommon) ? stub : 0;
}

/** Without half a word or a loose "the" at either end. Undefined when nothing else is left. */
export function trimEdges(sides: Sides, whole: Phrase): Phrase | undefined {
  let phrase = { at: whole.at, length: whole.length - stubOf(sides, whole) };
  for (const edge of EDGES) {
    for (let cut = 0; isRagged(sides, phrase, edge); cut++) {
      if (phrase.length === 1 || cut > 8) return;
      const { at, length } = phrase;
      phrase = { at: edge > 0 ? at : at.map((start) => start + 1), length: length - 1 };
    }
  }
  return phraseAt(sides.table, phrase.at[0] as number, phrase.length);
}
