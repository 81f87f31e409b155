import { BUILT_IN_RATIOS, type KnownRatio } from '../ratio-definitions/catalog';
import type { BinaryMetric } from '../statistics/evidence';
import type { Wording } from '../wording';
import { MEASURE_NAMES } from './measure-names';

export const LONG_WINDOWS = 3;

/** Something that the arms are compared on. `key` is its name in a block. */
export type Compared = Pick<KnownRatio, 'id' | 'kind' | 'worse'> & { key: string; label: Wording };

/** One that can roll a canary back. Windows are counted in the policy's `window`. */
export type Metric = Compared & BinaryMetric;

/** Whether it is known only for the turns that were scored or judged. */
export const isSampled = ({ kind }: Pick<Compared, 'kind'>) => kind === 'score' || kind === 'judge';

/** Whether it becomes known some time after its turn. */
export const isLate = (ratio: Pick<Compared, 'kind'>) => ratio.kind === 'event' || isSampled(ratio);

export const metricOf = (ratio: KnownRatio, weight = 1): Metric => {
  const { id, key, kind, worse, name: label, canary } = ratio;
  return {
    id,
    key,
    kind,
    worse,
    label,
    weight,
    margin: canary?.margin ?? null,
    window: isLate(ratio) ? LONG_WINDOWS : 1,
  };
};

/** A measure of a conversation that is no ratio. */
export const outcomeOf = (id: keyof typeof MEASURE_NAMES, worse: Compared['worse'] = 'up'): Compared => ({
  id,
  key: id,
  kind: 'builtIn',
  worse,
  label: MEASURE_NAMES[id],
});

/** What every canary can watch, the strictest first. */
export const METRICS: Metric[] = [
  { ...outcomeOf('slow'), weight: 1, margin: 0.02, window: 1 },
  ...BUILT_IN_RATIOS.filter(({ canary }) => canary).map((ratio) => metricOf(ratio)),
  { ...outcomeOf('incomplete'), weight: 1, margin: 0.03, window: LONG_WINDOWS },
  { ...outcomeOf('thumbsDown'), weight: 1, margin: null, window: LONG_WINDOWS },
].sort((one, other) => one.window - other.window || (one.margin ?? 1) - (other.margin ?? 1));
