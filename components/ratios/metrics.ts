import { type Figures, LATENCY } from '@/lib/domain/metrics/tally';
import type { KnownRatio } from '@/lib/domain/ratio-definitions/catalog';
import { readingOf, SAMPLED, SYMPTOMS, type Symptom, symptomsOf } from '@/lib/domain/triage/evidence';
import type { Wording } from '@/lib/domain/wording';
import { useFormat, useMessages } from '../i18n';
import { useRatios } from '../known-ratios/use-ratios';
import { ratioMessages } from './messages';
import type { TurnsBehindFigure } from './scope';
import type { SeriesOutput } from './use-series';

export type ChartUnit = KnownRatio['unit'] | 'distance' | 'score' | 'money' | 'count';
type Values = { after: number; before: number };

/** Something that a chart or a column shows. */
export type ChartMetric = Partial<Pick<KnownRatio, 'kind' | 'worse'>> & {
  name: Wording;
  meaning: Wording;
  unit: ChartUnit;
  /** It grows with the length of a step. */
  isTotal?: boolean;
  /** With nothing to count there is no value, which is not the same as 0%. */
  valuesOf(figures: Figures): Values | undefined;
  /** The ratio or the sampled figure that triage is asked about. */
  id?: string;
  /** The turns that made this value. Without it, all of them did. */
  behind?(value: number): TurnsBehindFigure;
  /** What the prompt accepts of it. */
  rangeIn?(accepted: SeriesOutput['accepted']): { min?: number; max?: number } | undefined;
};

const over = (total: number, after: number, before = after) =>
  total ? { after: after / total, before: before / total } : undefined;

export const isOwn = ({ kind = 'builtIn' }: Pick<ChartMetric, 'kind'>) => kind !== 'builtIn';

export const ratioMetric = (ratio: Omit<ChartMetric, 'valuesOf'> & { id: string }) =>
  ({
    ...ratio,
    behind: (value) => (ratio.id === 'latency' ? { slowerThan: Math.floor(value) } : { ratio: ratio.id }),
    // The ceiling on latency is for its p95, and not for this mean.
    rangeIn: (accepted) => (ratio.unit === 'share' ? accepted[ratio.id] : undefined),
    valuesOf(figures) {
      const { sum, total } = readingOf(figures, ratio.id);
      return over(total, figures.ratios[ratio.id]?.count ?? sum, sum);
    },
  }) satisfies ChartMetric;

export const metricOf = (id: Symptom): ChartMetric => ratioMetric({ ...SYMPTOMS[id], id });
export const ATTRIBUTION = SAMPLED.map(metricOf);

/** Everything that triage explains, and that turns can be listed by. */
export const useSymptoms = () => symptomsOf(useRatios()).map(ratioMetric);

export const SATISFACTION: ChartMetric = {
  name: { en: 'Satisfaction', zh: '满意度' },
  meaning: { en: 'Mean rating, from 1 to 5 stars', zh: '客户的平均评分，1 到 5 星' },
  unit: 'score',
  behind: () => ({ feedback: 'rated' }),
  valuesOf: ({ feedback }) => over(feedback.rated, feedback.stars),
};

export const BAD_RATINGS: ChartMetric = {
  name: { en: 'Bad ratings', zh: '差评率' },
  meaning: { en: 'Ratings of one or two stars', zh: '一星和二星评分的比例' },
  unit: 'share',
  behind: () => ({ feedback: 'bad' }),
  valuesOf: ({ feedback }) => over(feedback.rated, feedback.bad),
};

export const HEALTH: ChartMetric[] = [
  {
    name: { en: 'Contract success', zh: '输出合规率' },
    meaning: { en: 'Replies that kept the output contract', zh: '符合输出约定的回复' },
    unit: 'share',
    id: 'contractFailure',
    behind: () => ({ ratio: 'contractFailure' }),
    valuesOf: ({ ratios: { contractFailure: failed } }) =>
      over(failed.total, failed.total - failed.count, failed.total - failed.countBeforeGuards),
  },
  {
    name: { en: 'p95 latency', zh: 'P95 响应时间' },
    meaning: { en: '95% of replies were whole by then', zh: '95% 的回复在此时间内完成' },
    unit: 'milliseconds',
    id: 'latency',
    rangeIn: ({ latency }) => latency,
    // The estimate may lie above the slowest turn, and the start of its bucket never does.
    behind: (p95) => ({ slowerThan: Math.floor(LATENCY.lower(LATENCY.bucketOf(p95))) }),
    valuesOf: ({ latencyP95Ms }) => (latencyP95Ms === null ? undefined : over(1, latencyP95Ms)),
  },
  {
    name: { en: 'Retries', zh: '重试率' },
    meaning: { en: 'Model calls tried again, against turns', zh: '重试的模型调用次数与轮次之比' },
    unit: 'share',
    behind: () => ({ retried: true }),
    valuesOf: ({ turns, retries }) => over(turns, retries),
  },
  SATISFACTION,
  {
    name: { en: 'Completion', zh: '解决率' },
    meaning: { en: 'Resolved, of the turns where your app said', zh: '应用反馈了结果的轮次中，已解决的比例' },
    unit: 'share',
    behind: () => ({ feedback: 'incomplete' }),
    valuesOf: ({ feedback }) => over(feedback.completionSignals, feedback.completed),
  },
  {
    name: { en: 'Escalation', zh: '转人工率' },
    meaning: { en: 'Turns that were handed to a person', zh: '转给人工处理的轮次' },
    unit: 'share',
    behind: () => ({ feedback: 'escalated' }),
    // An app that sends no feedback at all has not said that nobody was handed over.
    valuesOf: ({ turns, feedback: { escalated, rated, completionSignals } }) =>
      escalated + rated + completionSignals ? over(turns, escalated) : undefined,
  },
];

export const COST: ChartMetric = {
  name: { en: 'Cost', zh: '费用' },
  meaning: { en: 'At the prices that were set at the time', zh: '按调用当时设置的价格计算' },
  unit: 'money',
  isTotal: true,
  valuesOf: ({ cost }) => (cost.pricedTurns || cost.amount ? over(1, cost.amount) : undefined),
};

export const COST_PER_THOUSAND: ChartMetric = {
  name: { en: 'Cost of 1,000 turns', zh: '每千轮费用' },
  meaning: { en: 'Of the turns that have a price', zh: '只计有价格的轮次' },
  unit: 'money',
  rangeIn: ({ cost }) => (cost?.max ? { max: 1000 * cost.max } : undefined),
  valuesOf: ({ cost }) => over(cost.pricedTurns, 1000 * cost.amount),
};

export const TOKENS: ChartMetric = {
  name: { en: 'Tokens', zh: 'Token 用量' },
  meaning: { en: 'Input and output together', zh: '输入与输出合计' },
  unit: 'count',
  isTotal: true,
  valuesOf: ({ tokens }) => over(1, tokens.input + tokens.output),
};

/** Writes a value in its own unit. */
export function useUnits(): Record<ChartUnit, (value: number) => string> {
  const format = useFormat();
  const t = useMessages(ratioMessages);
  return {
    share: format.percent,
    milliseconds: format.duration,
    perSecond: (value) => t.perSecond(format.compact(value)),
    distance: format.number,
    score: format.number,
    count: format.compact,
    money: format.cost,
  };
}
