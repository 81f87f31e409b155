import { sum } from '../statistics/averages';
import { correctedRate, type Weighted, weightedShare } from '../statistics/corrected-rate';
import type { Estimate } from '../statistics/wilson';
import { takeWeighted } from './draw';

/** The turns of one arm to which one model gave one verdict. Within it, each is as likely to be labelled as any other. */
export type Stratum = {
  judged: boolean;
  /** How many there are, by how many turns each stands for. */
  verdicts: { count: number; weight: number }[];
  /** The answers for those that were drawn. */
  labels: boolean[];
};

export type Rates = { verdicts: number; labels: number; judged: number; corrected: Estimate | null };

export const sizeOf = ({ verdicts }: Pick<Stratum, 'verdicts'>) => sum(verdicts.map(({ count }) => count));

/** The judge's rate and the corrected one, in one arm's strata or in all. */
export function ratesOf(strata: Stratum[]): Rates {
  const verdicts = strata.flatMap(({ judged, verdicts }): Weighted[] =>
    verdicts.map((some) => ({ ...some, met: judged })),
  );
  const labels = strata.flatMap(({ judged, verdicts, labels }) => {
    const turns = sum(verdicts.map(({ count, weight }) => count * weight));
    return labels.map((met) => ({ judged, met, weight: turns / labels.length }));
  });
  return {
    verdicts: sum(strata.map(sizeOf)),
    labels: labels.length,
    judged: weightedShare(verdicts).rate,
    corrected: labels.length ? correctedRate(verdicts, labels) : null,
  };
}

/** `given` counts its turns that are labelled or with somebody now, and `priority` is its claim on the labels. */
export type QueuedStratum = Pick<Stratum, 'judged' | 'verdicts'> & { given: number; priority: number };

/** Trust needs as many labels on flagged turns as on others. Later ones narrow the rate most if they follow the verdicts. */
const EVEN_LABELS = 50;
const LEAST_SHARE = 0.25;

/**
 * Where the queue takes its next turn. At first about half are flagged, however rare that is, in an order that gives no
 * verdict away. No answer has a say in it, so the share that is labelled in each stratum is a known rate.
 */
export function nextStratum<One extends QueuedStratum>(open: One[], random: () => number): One | undefined {
  const givenIn = (strata: One[]) => sum(strata.map(({ given }) => given));
  const later = Math.max(0, givenIn(open) - EVEN_LABELS);
  function lagOf(side: One[]) {
    const share = Math.max(LEAST_SHARE, sum(side.map(sizeOf)) / sum(open.map(sizeOf)));
    return ((EVEN_LABELS / 2 + later * share) / (givenIn(side) + 3)) ** 3;
  }
  const sides = [true, false].map((verdict) => open.filter(({ judged }) => judged === verdict));
  const claim = ({ priority, given }: One) => priority / (2 * given + 1);
  const side = takeWeighted(
    sides.filter(({ length }) => length),
    lagOf,
    random,
  );
  return side?.toSorted((one, other) => claim(other) - claim(one))[0];
}
