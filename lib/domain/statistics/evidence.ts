import { type Cell, logMeanExp, logSumExp } from './likelihood';
import type { Moments } from './mean-difference';
import { MetricEvidence } from './metric-evidence';

/** A yes-or-no outcome of a conversation, where yes is bad. Without a margin it can only cause a rollback. */
export type BinaryMetric = { weight: number; margin: number | null; window: number };

const MISMATCH_GRID = [0.5, 0.8, 0.9, 1 / 0.9, 1.25, 2];

/** What a canary's blocks show so far. Figures are logs of e-values. */
export class Evidence<Metric extends BinaryMetric = BinaryMetric> {
  readonly metrics: (Metric & { name: string; evidence: MetricEvidence })[];
  private mismatch = MISMATCH_GRID.map(() => 0);

  /** `totalWeight` is larger than the metrics' own where others share the guarantee with them. */
  constructor(
    metrics: Record<string, Metric>,
    private readonly totalWeight = Object.values(metrics).reduce((sum, { weight }) => sum + weight, 0),
  ) {
    this.metrics = Object.entries(metrics).map(([name, metric]) => ({
      ...metric,
      name,
      evidence: new MetricEvidence(),
    }));
  }

  /** A closed block: how many units fell on each arm under this share. */
  addDraws(share: number, n1: number, n0: number) {
    this.mismatch = MISMATCH_GRID.map(
      (skew, index) =>
        (this.mismatch[index] ?? 0) + n1 * Math.log(skew) - (n1 + n0) * Math.log(1 - share + share * skew),
    );
  }

  /** A block's outcomes, in block order. */
  addOutcomes(name: string, cell: Cell) {
    this.metrics.find((metric) => metric.name === name)?.evidence.add(cell);
  }

  /** Whether any block has had customers on both arms. */
  get isCompared() {
    return this.metrics.some(({ evidence }) => evidence.cells.some(({ n1, n0 }) => n1 && n0));
  }

  /** That the arms' sizes do not fit the share, as when records are lost. */
  get logMismatch() {
    return logMeanExp(this.mismatch);
  }

  /** That the canary is worse on some metric, and the metric with the most weight behind it. */
  get harm() {
    const weighted = this.metrics.map((metric) => ({
      metric,
      log: Math.log(metric.weight / this.totalWeight) + metric.evidence.logHarm,
    }));
    // The guarantee needs a sum to cover the same blocks, so windows are kept apart.
    const sums = [...new Set(this.metrics.map(({ window }) => window))].map((window) =>
      logSumExp(weighted.filter(({ metric }) => metric.window === window).map(({ log }) => log)),
    );
    return { log: Math.max(...sums), worst: weighted.sort((one, other) => other.log - one.log)[0]?.metric };
  }

  /** For each metric with a margin, that the canary is within `widen` margins of the baseline. Weakest first. */
  safety(widen: number) {
    return this.metrics
      .flatMap((metric) => {
        const { margin, evidence } = metric;
        if (margin === null) return [];
        return [{ ...metric, log: Math.max(evidence.logSafe(margin * widen), evidence.logRare(margin * widen)) }];
      })
      .sort((one, other) => one.log - other.log);
  }
}

/**
 * That the mean of values between 0 and 1 is above a limit, given their sum. It bets on several higher means, which is
 * valid for fractions as well as for yes and no.
 */
export function logAboveLimit(sum: number, count: number, limit: number): number {
  const bounded = Math.min(Math.max(limit, 0.001), 0.999);
  return logMeanExp(
    [1.5, 2, 4, 10, 50].map(
      (oddsRatio) => sum * Math.log(oddsRatio) - count * Math.log(1 - bounded + bounded * oddsRatio),
    ),
  );
}

/**
 * That the mean of amounts with no upper end, such as costs, is above a limit. It bets on each amount's excess, and
 * bounds what is won by Fan's inequality, ln(1 + λy) ≥ λy + (λ + ln(1 − λ))y² for y ≥ −1, so the moments are enough.
 */
export function logMeanAbove({ count, sum, squares }: Moments, limit: number): number {
  const excess = sum / limit - count;
  const excessSquared = squares / limit ** 2 - (2 * sum) / limit + count;
  return logMeanExp(
    [1e-4, 0.001, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9].map(
      (bet) => bet * excess + (bet + Math.log(1 - bet)) * excessSquared,
    ),
  );
}
