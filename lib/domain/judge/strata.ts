import { sum } from '../statistics/averages';
import { correctedRate, type Weighted, weightedShare } from '../statistics/corrected-rate';
import type { Estimate } from '../statistics/wilson';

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
export type QueuedStratum = { judged: boolean; given: number; priority: number };

/**
 * Where the queue takes its next turn. About half are flagged, however rare that is, in an order that gives no verdict
 * away. No answer has a say in it, so the share that is labelled in each stratum is a known rate.
 */
export function nextStratum<One extends QueuedStratum>(open: One[], random: () => number): One | undefined {
  const sides = [true, false].map((verdict) => open.filter(({ judged }) => judged === verdict));
  const [flagged = 0, unflagged = 0] = sides.map((side) =>
    side.length ? (sum(side.map(({ given }) => given)) + 3) ** -3 : 0,
  );
  const side = sides[random() * (flagged + unflagged) < flagged ? 0 : 1] ?? [];
  const claim = ({ priority, given }: One) => priority / (2 * given + 1);
  return side.toSorted((one, other) => claim(other) - claim(one))[0];
}
