import type { Comparison, Statistic } from './comparison';

/** No lower score is a finding, and a score that is certain needs no shuffle: chance gives it once in 10^11 tries. */
export const SCORES = { lowest: 8, certain: 50 } as const;

const SHUFFLES = 512;

function seeded(): () => number {
  let state = 0x2545f491;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Gives a statistic's sum in every shuffle. `sides` has a row for each unit, with its side in each shuffle. */
function adderOf(sides: Uint8Array): (statistic: Statistic) => Float64Array {
  const WORDS = SHUFFLES / 4;
  const [sums, bytes] = [new Float64Array(SHUFFLES), new Uint8Array(SHUFFLES)];
  const [rows, packed] = [new Int32Array(sides.buffer), new Int32Array(bytes.buffer)];
  return ({ units, values }) => {
    let [waiting, negatives] = [0, 0];
    function flush() {
      for (let turn = 0; turn < SHUFFLES; turn++) (sums[turn] as number) += (bytes[turn] as number) - negatives;
      bytes.fill(0);
      [waiting, negatives] = [0, 0];
    }
    sums.fill(0);
    for (let at = 0; at < units.length; at++) {
      const unit = units[at] as number;
      const value = values[at] as number;
      if (value !== 1 && value !== -1) {
        for (let turn = 0; turn < SHUFFLES; turn++)
          (sums[turn] as number) += value * (sides[unit * SHUFFLES + turn] as number);
        continue;
      }
      // Most values are 1 or -1. Those add up four shuffles at a time, a byte each, as -side = (1 - side) - 1.
      const flip = value < 0 ? 0x01010101 : 0;
      for (let word = 0; word < WORDS; word++) (packed[word] as number) += (rows[unit * WORDS + word] as number) ^ flip;
      if (flip) negatives++;
      if (++waiting === 255) flush();
    }
    flush();
    return sums;
  };
}

type Shuffles = { weights: Float64Array; sumsOf: ReturnType<typeof adderOf> };

export type Chance = ReturnType<typeof chanceIn>;

/** Scores statistics as the sides are, and says what shuffled sides would score. */
export function chanceIn({ actual, unitWeights, shuffle }: Comparison) {
  const weightOf = (deal: Uint8Array) =>
    unitWeights.reduce((sum, weight, unit) => sum + weight * (deal[unit] as number), 0);
  const actualWeight = weightOf(actual);

  let shuffles: Shuffles | undefined;
  function shuffleAll(): Shuffles {
    const [sides, weights] = [new Uint8Array(actual.length * SHUFFLES), new Float64Array(SHUFFLES)];
    const [deal, random] = [new Uint8Array(actual.length), seeded()];
    for (let turn = 0; turn < SHUFFLES; turn++) {
      shuffle(deal, random);
      for (let unit = 0; unit < deal.length; unit++) sides[unit * SHUFFLES + turn] = deal[unit] as number;
      weights[turn] = weightOf(deal);
    }
    return { weights, sumsOf: adderOf(sides) };
  }

  return {
    scoreOf({ units, values, score }: Statistic): number {
      const sum = units.reduce((sum, unit, at) => sum + (values[at] as number) * (actual[unit] as number), 0);
      return score(sum, actualWeight);
    },
    /** Whether a score beats the best of these statistics in all but a share `risk` of shuffles (Westfall and Young). */
    testOf(rivals: Iterator<Statistic>, risk: number): (score: number) => boolean {
      const highest = new Float64Array(SHUFFLES);
      return (score) => {
        if (score < SCORES.lowest || score >= SCORES.certain) return score >= SCORES.certain;
        shuffles ??= shuffleAll();
        const { weights, sumsOf } = shuffles;
        const matched = score - 1e-9;
        // It stops as soon as the score is beaten often enough, and a higher score goes on from there.
        for (let beaten = highest.filter((best) => best >= matched).length; beaten + 1 <= risk * (SHUFFLES + 1); ) {
          const { done, value: rival } = rivals.next();
          if (done) return true;
          if (!rival.units.length) continue;
          const sums = sumsOf(rival);
          const { base, rate, variance } = rival;
          for (let turn = 0; turn < SHUFFLES; turn++) {
            const sum = sums[turn] as number;
            const weight = weights[turn] as number;
            // No score is much more than twice z², and most shuffles stop here.
            if (2.5 * (sum - base - rate * weight) ** 2 < SCORES.lowest * variance) continue;
            const [found, best] = [Math.abs(rival.score(sum, weight)), highest[turn] as number];
            if (found >= matched && best < matched) beaten++;
            if (found > best) highest[turn] = found;
          }
        }
        return false;
      };
    },
  };
}
