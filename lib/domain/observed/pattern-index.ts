import { isSamePrompt } from './align';
import { fixedTokens, joinHashes, mix, type Pattern, VALUE } from './pattern';

type Entry = { number: number; pattern: Pattern; keys: number };

const FEWEST_KEYS = 4;
const KEYS_OF_A_GROUP = 24;
const MOST_COMPARED = 16;
const MOST_SIGNATURES = 50_000;

function signatureOf(fixed: number[]): number {
  let [low, high] = [1, 2];
  for (const token of fixed) {
    if (token === VALUE) continue;
    low = mix(low, token);
    high = mix(high, low >>> 11);
  }
  return joinHashes(low, high);
}

/** A hash of every three fixed tokens in a row. With fewer than `enough` of those, also each token alone. */
function keysOf(fixed: number[], enough: number): number[] {
  const keys = new Set<number>();
  for (let at = 2; at < fixed.length; at++) {
    const [first, second, third] = [fixed[at - 2], fixed[at - 1], fixed[at]];
    if (first && second && third) keys.add(mix(mix(mix(1, first), second), third) >> 2);
  }
  if (keys.size < enough) for (const token of fixed) if (token !== VALUE) keys.add(token);
  return [...keys];
}

/** Finds a call's group by comparing it with a few, however many there are. */
export class PatternIndex {
  size = 0;
  tokens = 0;
  readonly #bySignature = new Map<number, number>();
  readonly #byKey = new Map<number, Entry[]>();

  /** Each group is filed under keys that the fewest others have, so boilerplate leads to few of them. */
  add(number: number, pattern: Pattern) {
    const fixed = fixedTokens(pattern);
    const crowd = (key: number) => this.#byKey.get(key)?.length ?? 0;
    const keys = keysOf(fixed, FEWEST_KEYS)
      .sort((a, b) => crowd(a) - crowd(b) || a - b)
      .filter((key, at) => at < FEWEST_KEYS || (at < KEYS_OF_A_GROUP && !crowd(key)));
    const entry = { number, pattern, keys: keys.length };
    for (const key of keys) this.#byKey.get(key)?.push(entry) ?? this.#byKey.set(key, [entry]);
    this.#bySignature.set(signatureOf(fixed), number);
    this.size++;
    this.tokens += pattern.tokens.length;
  }

  find(pattern: Pattern): number | undefined {
    const fixed = fixedTokens(pattern);
    const signature = signatureOf(fixed);
    const known = this.#bySignature.get(signature);
    if (known !== undefined) return known;
    const found = this.#closest(fixed)
      .slice(0, MOST_COMPARED)
      .find((entry) => isSamePrompt(entry.pattern, pattern));
    if (found && this.#bySignature.size < MOST_SIGNATURES) this.#bySignature.set(signature, found.number);
    return found?.number;
  }

  #closest(fixed: number[]): Entry[] {
    const votes = new Map<Entry, number>();
    for (const key of keysOf(fixed, KEYS_OF_A_GROUP))
      for (const entry of this.#byKey.get(key)?.slice(-MOST_COMPARED) ?? [])
        votes.set(entry, (votes.get(entry) ?? 0) + 1);
    // Among equals the latest comes first: the earliest took the keys that all of them share.
    return [...votes]
      .map(([entry, count]) => ({ entry, share: count / entry.keys }))
      .filter(({ share }) => share >= 0.25)
      .sort((a, b) => b.share - a.share || b.entry.number - a.entry.number)
      .map(({ entry }) => entry);
  }
}
