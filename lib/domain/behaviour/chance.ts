import type { Comparison, Statistic } from './comparison';

/** No lower score is a finding, and a score that is certain needs no shuffle: chance gives it once in 10^11 tries. */
export const SCORES = { lowest: 8, certain: 50 } as const;

const SHUFFLES = 500;

function seeded(): () => number {
  let state = 0x2545f491;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

export type Chance = ReturnType<typeof chanceIn>;

/** Scores statistics as the sides are, and says what shuffled sides would score. */
export function chanceIn({ actual, unitWeights, shuffle }: Comparison) {
  const weightOf = (deal: Uint8Array) =>
    unitWeights.reduce((sum, weight, unit) => sum + weight * (deal[unit] as number), 0);
  const actualWeight = weightOf(actual);

  /** A row for each unit, with its side in each shuffle. */
  function dealAll() {
    const [sides, weights] = [new Uint8Array(actual.length * SHUFFLES), new Float64Array(SHUFFLES)];
    const [deal, random] = [new Uint8Array(actual.length), seeded()];
    for (let turn = 0; turn < SHUFFLES; turn++) {
      shuffle(deal, random);
      for (let unit = 0; unit < deal.length; unit++) sides[unit * SHUFFLES + turn] = deal[unit] as number;
      weights[turn] = weightOf(deal);
    }
    return { sides, weights };
  }
  let deals: ReturnType<typeof dealAll> | undefined;

  function highestScores(statistics: Iterable<Statistic>): Float64Array {
    deals ??= dealAll();
    const { sides, weights } = deals;
    const [highest, sums] = [new Float64Array(SHUFFLES), new Float64Array(SHUFFLES)];
    for (const { units, values, score } of statistics) {
      sums.fill(0);
      for (let at = 0; at < units.length; at++) {
        const row = (units[at] as number) * SHUFFLES;
        const value = values[at] as number;
        for (let turn = 0; turn < SHUFFLES; turn++) (sums[turn] as number) += value * (sides[row + turn] as number);
      }
      for (let turn = 0; units.length && turn < SHUFFLES; turn++) {
        const found = Math.abs(score(sums[turn] as number, weights[turn] as number));
        if (found > (highest[turn] as number)) highest[turn] = found;
      }
    }
    return highest.sort().reverse();
  }

  return {
    scoreOf({ units, values, score }: Statistic): number {
      const sum = units.reduce((sum, unit, at) => sum + (values[at] as number) * (actual[unit] as number), 0);
      return score(sum, actualWeight);
    },
    /** Whether a score beats the best of these statistics in all but a share `risk` of shuffles (Westfall and Young). */
    testOf(statistics: () => Iterable<Statistic>, risk: number): (score: number) => boolean {
      let bar: number | undefined;
      return (score) => {
        if (score < SCORES.lowest || score >= SCORES.certain) return score >= SCORES.certain;
        bar ??= highestScores(statistics())[Math.floor(risk * SHUFFLES) - 1] as number;
        return score > bar + 1e-9;
      };
    },
  };
}
