import { shingles } from '../detectors/similarity';

// MinHash in bands: two texts that share three quarters of their pieces meet in some band 98 times in 100.
const BANDS = 8;
const PER_BAND = 3;
const HASHES = BANDS * PER_BAND;
const LEAST_AGREEMENT = HASHES / 2;
const MULTIPLIERS = Int32Array.from(
  { length: HASHES },
  (_, at) => Math.imul(at + 1, 0x9e3779b1) ^ Math.imul(at * at, 0x85ebca6b),
).map((value) => value | 1);

function sign(letters: string, signature: Int32Array) {
  const pieces = shingles(letters).map((piece) => piece ^ (piece >>> 13));
  for (let at = 0; at < HASHES; at++) {
    const multiplier = MULTIPLIERS[at] as number;
    let least = 0x3fffffff;
    for (let index = 0; index < pieces.length; index++) {
      const below = (Math.imul(pieces[index] as number, multiplier) >>> 2) - least;
      // The smaller of the two, without a branch to mispredict.
      least += below & (below >> 31);
    }
    signature[at] = least;
  }
}

/**
 * For each essence, an earlier one that `isAlike` confirms, in time that grows with their number and no faster.
 * Each is compared only with texts that are themselves kept, so removing all the look-alikes loses nothing.
 */
export function findNearDuplicates(
  texts: string[],
  isAlike: (at: number, earlier: number) => boolean,
): Map<number, number> {
  const signatures = new Int32Array(texts.length * HASHES);
  const bits = Math.max(10, Math.ceil(Math.log2(texts.length * BANDS * 4)));
  const buckets = new Int32Array(2 ** bits).fill(-1);
  const alike = new Map<number, number>();

  function agreement(one: number, other: number) {
    let same = 0;
    for (let at = 0; at < HASHES; at++) if (signatures[one * HASHES + at] === signatures[other * HASHES + at]) same++;
    return same;
  }

  /** Files a text under each of its bands, unless it meets one like it there. */
  function meet(text: string, at: number): number | undefined {
    const signature = signatures.subarray(at * HASHES, (at + 1) * HASHES);
    sign(text, signature);
    const places: number[] = [];
    const met = new Set<number>();
    for (let band = 0; band < BANDS; band++) {
      let hash = band;
      for (let part = 0; part < PER_BAND; part++)
        hash = Math.imul(hash ^ (hash >>> 15) ^ (signature[band * PER_BAND + part] as number), 0x9e3779b1);
      const place = hash >>> (32 - bits);
      const earlier = buckets[place] as number;
      places.push(place);
      if (earlier < 0 || met.has(earlier) || agreement(at, earlier) < LEAST_AGREEMENT) continue;
      if (isAlike(at, earlier)) return earlier;
      met.add(earlier);
    }
    for (const place of places) buckets[place] = at;
  }

  for (const [at, text] of texts.entries()) {
    const earlier = text ? meet(text, at) : undefined;
    if (earlier !== undefined) alike.set(at, earlier);
  }
  return alike;
}
