import { ASIDE, CUT, type Pattern } from './pattern';

/** Where each side has got to, and what has been skipped since they last agreed. */
type Place = { one: number; other: number; skipped: 'nothing' | 'unlikely' | 'value'; from?: Place };
const SKIPPED = { nothing: 0, unlikely: 1, value: 2 };

/** A cut is made by length, so values of other lengths move it by up to this many tokens. */
const CUT_SLACK = 400;

/** More than a whole name, so that two names with one surname are not taken for two given names. */
const ASIDE_COST = 5;

/** The position in `spans` of the first span that starts at this token or after it. */
function firstSpanFrom(spans: number[], token: number): number {
  let [low, high] = [0, spans.length / 3];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((spans[3 * middle] as number) < token) low = middle + 1;
    else high = middle;
  }
  return 3 * low;
}

function afterCuts(one: Pattern, other: Pattern, from: Place): Place[] {
  const [first, second] = [one.tokens.indexOf(CUT, from.one) + 1, other.tokens.indexOf(CUT, from.other) + 1];
  if (!first || !second) return [];
  // The word at a cut is broken, so both sides may skip one.
  return Array.from({ length: CUT_SLACK }, (_, by): Place[] => [
    { one: first + 1 + by, other: second + 1, skipped: 'nothing', from },
    { one: first + 1, other: second + 1 + by, skipped: 'nothing', from },
  ]).flat();
}

/**
 * A search that follows equal tokens first, so two calls of one prompt take about one step a token. With `isThrifty` it
 * takes longer, and finds the way that skips the fewest.
 */
function search(one: Pattern, other: Pattern, isThrifty = false): Place | undefined {
  // A stack of places for each number of tokens skipped.
  const open: Place[][] = [[{ one: 0, other: 0, skipped: 'nothing' }]];
  let cost = 0;
  function push(place: Place, more = 0) {
    open[cost + more] ??= [];
    open[cost + more]?.push(place);
  }
  function next() {
    while (cost < open.length && !open[cost]?.length) cost++;
    return open[cost]?.pop();
  }
  const seen = new Set<number>();
  const isAtCut = ({ tokens }: Pattern, at: number) => tokens[at] === CUT || tokens[at + 1] === CUT;
  function skip(from: Place, side: 'one' | 'other', { spans }: Pattern) {
    const first = firstSpanFrom(spans, from[side]);
    // The shortest is tried first.
    for (let at = firstSpanFrom(spans, from[side] + 1) - 3; at >= first; at -= 3) {
      const skipped = spans[at + 2] || from.skipped === 'value' ? 'value' : 'unlikely';
      const end = spans[at + 1] as number;
      const more = spans[at + 2] === ASIDE ? ASIDE_COST : end - from[side];
      push({ ...from, [side]: end, skipped, from }, isThrifty ? more : 0);
    }
  }

  let steps = (isThrifty ? 4 : 1) * (5000 + 8 * (one.tokens.length + other.tokens.length));
  for (let place = next(); place && steps-- > 0; place = next()) {
    const key = 3 * (place.one * (other.tokens.length + CUT_SLACK + 2) + place.other) + SKIPPED[place.skipped];
    if (seen.has(key)) continue;
    seen.add(key);
    skip(place, 'one', one);
    skip(place, 'other', other);
    if (place.skipped === 'unlikely') continue;
    if (place.one === one.tokens.length && place.other === other.tokens.length) return place;
    const token = one.tokens[place.one];
    if (isAtCut(one, place.one) || isAtCut(other, place.other))
      for (const after of afterCuts(one, other, place)) push(after);
    else if (token !== undefined && token === other.tokens[place.other])
      push({ one: place.one + 1, other: place.other + 1, skipped: 'nothing', from: place });
  }
}

/** Whether two calls differ only in values. */
export const isSamePrompt = (one: Pattern, other: Pattern) => search(one, other) !== undefined;

/** For each token of `one`, the token of `other` that it stands beside, or -1 where they differ. */
export function align(one: Pattern, other: Pattern): number[] | undefined {
  const end = search(one, other, true) ?? search(one, other);
  if (!end) return;
  const partners = one.tokens.map(() => -1);
  for (let place: Place = end; place.from; place = place.from)
    if (place.skipped === 'nothing') partners[place.from.one] = place.from.other;
  return partners;
}
