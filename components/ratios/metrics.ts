import { type Figures, LATENCY } from '@/lib/domain/metrics/tally';
import { RatioName } from '@/lib/domain/ratio/ratio';
import { readingOf, SYMPTOMS, type Symptom } from '@/lib/domain/triage/evidence';
import type { Wording } from '@/lib/domain/wording';
import { useFormat, useMessages } from '../i18n';
import { ratioMessages } from './messages';
import type { TurnsBehindFigure } from './scope';

export type ChartUnit = (typeof SYMPTOMS)[Symptom]['unit'] | 'money' | 'count';
type Values = { after: number; before: number };

/** Something that a chart or a column shows. */
export type ChartMetric = {
  name: Wording;
  meaning: Wording;
  unit: ChartUnit;
  /** With nothing to count there is no value, which is not the same as 0%. */
  valuesOf(figures: Figures): Values | undefined;
  /** What triage is asked about it. */
  symptom?: Symptom;
  /** The turns that made this value. Without it, all of them did. */
  behind?(value: number): TurnsBehindFigure;
};

const over = (total: number, after: number, before = after) =>
  total ? { after: after / total, before: before / total } : undefined;

export const metricOf = (symptom: Symptom): ChartMetric => ({
  ...SYMPTOMS[symptom],
  symptom,
  behind: (value) => (symptom === 'latency' ? { slowerThan: Math.floor(value) } : { ratio: symptom }),
  valuesOf(figures) {
    const { sum, total } = readingOf(figures, symptom);
    return over(total, symptom in figures.ratios ? figures.ratios[symptom as RatioName].count : sum, sum);
  },
});

export const BEHAVIOUR = RatioName.options.map(metricOf);
export const ATTRIBUTION = (['drift', 'unsupported', 'quality'] as const).map(metricOf);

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
    symptom: 'contractFailure',
    behind: () => ({ ratio: 'contractFailure' }),
    valuesOf: ({ ratios: { contractFailure: failed } }) =>
      over(failed.total, failed.total - failed.count, failed.total - failed.countBeforeGuards),
  },
  {
    name: { en: 'p95 latency', zh: 'P95 响应时间' },
    meaning: { en: '95% of replies were whole by then', zh: '95% 的回复在此时间内完成' },
    unit: 'milliseconds',
    symptom: 'latency',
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
  valuesOf: ({ cost }) => (cost.pricedTurns || cost.amount ? over(1, cost.amount) : undefined),
};

export const TOKENS: ChartMetric = {
  name: { en: 'Tokens', zh: 'Token 用量' },
  meaning: { en: 'Input and output together', zh: '输入与输出合计' },
  unit: 'count',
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
