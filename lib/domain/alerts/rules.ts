import { z } from 'zod';
import { worded } from '../parse';
import type { ShareName } from '../prompt/sections/ratios';
import { RATIOS } from '../ratio/descriptions';
import type { Wording } from '../wording';

/** `points` is a rise of a share, and `rise` a rise by a fraction of the usual value. */
export type ThresholdUnit = 'share' | 'points' | 'rise' | 'milliseconds' | 'score';
type Rule = { name: Wording; when: Wording; threshold?: { unit: ThresholdUnit; value: number } };

const aboveUsual = (name: Wording, value: number): Rule => ({
  name,
  when: {
    en: "Leaves the prompt's range, or rises above its usual share by",
    zh: '超出提示词设定的范围，或比平时高出',
  },
  threshold: { unit: 'points', value },
});

export const ALERT_RULES = {
  emoji: aboveUsual(RATIOS.emoji.name, 0.1),
  repeat: aboveUsual(RATIOS.repeat.name, 0.05),
  refusedAction: aboveUsual(RATIOS.refusedAction.name, 0.25),
  contextKeptOut: aboveUsual(RATIOS.contextKeptOut.name, 0.1),
  contractFailure: aboveUsual(RATIOS.contractFailure.name, 0.1),
  error: aboveUsual(RATIOS.error.name, 0.05),
  redraws: {
    name: RATIOS.redraws.name,
    when: { en: "The model's frames come faster than usual by", zh: '模型输出帧的频率比平时高出' },
    threshold: { unit: 'rise', value: 1 },
  },
  latency: {
    name: { en: 'p95 latency', zh: 'p95 响应时间' },
    when: { en: 'For 5 minutes it stays above', zh: '连续 5 分钟高于' },
    threshold: { unit: 'milliseconds', value: 2000 },
  },
  outputTokens: {
    name: { en: 'Reply length', zh: '回复长度' },
    when: { en: "The output tokens' p95 rises by", zh: '输出 token 的 p95 比平时高出' },
    threshold: { unit: 'rise', value: 0.5 },
  },
  unsupported: {
    name: { en: 'Unsupported claims', zh: '无依据的说法' },
    when: { en: 'Among the judged replies, above', zh: '在抽样评审的回复中高于' },
    threshold: { unit: 'share', value: 0.05 },
  },
  drift: {
    name: { en: 'Drift', zh: '偏离度' },
    when: { en: 'The distance from good replies, from 0 to 1, rises by', zh: '与优质回复的距离（0 到 1）比平时高出' },
    threshold: { unit: 'score', value: 0.15 },
  },
  quality: {
    name: { en: 'Quality score', zh: '质量评分' },
    when: { en: "The judge's score, from 1 to 5, falls by", zh: '模型评分（1 到 5）比平时低' },
    threshold: { unit: 'score', value: 0.5 },
  },
  breaker: {
    name: { en: 'Circuit breaker', zh: '熔断器' },
    when: { en: "A model's breaker is open on any replica", zh: '任一实例上有模型被熔断' },
  },
  replica: {
    name: { en: 'Replica behind', zh: '实例未更新' },
    when: { en: 'A replica does not serve what is released', zh: '有实例提供的不是已发布的版本包' },
  },
  recording: {
    name: { en: 'Incomplete records', zh: '记录不完整' },
    when: { en: 'Traces are shortened, or a replica loses records', zh: '对话记录被精简，或有实例丢失记录' },
  },
} satisfies Record<string, Rule> & Record<ShareName, Rule>;

export type RuleName = keyof typeof ALERT_RULES;
export const RuleName = z.enum(Object.keys(ALERT_RULES) as RuleName[]);
export const ruleOf = (name: RuleName): Rule => ALERT_RULES[name];

const LARGEST: Record<ThresholdUnit, number> = { share: 1, points: 1, rise: 100, milliseconds: 600_000, score: 5 };
export const thresholdOf = (name: RuleName) => {
  const unit = ruleOf(name).threshold?.unit;
  if (!unit) return z.never();
  // In the unit that people see, which for shares and times is not the API's.
  const most = LARGEST[unit];
  const shown = unit === 'score' ? most : unit === 'milliseconds' ? `${most / 1000} s` : `${most * 100}%`;
  const range = { en: `Use more than 0, and at most ${shown}.`, zh: `须大于 0，且不超过 ${shown}。` };
  return z.number().refine((value) => value > 0 && value <= most, worded(range));
};

/** What a project has changed. */
export type RuleOverrides = Partial<Record<RuleName, { enabled?: boolean; threshold?: number }>>;

export const settingOf = (tuning: RuleOverrides, name: RuleName) => ({
  enabled: tuning[name]?.enabled ?? true,
  threshold: tuning[name]?.threshold ?? ruleOf(name).threshold?.value ?? 0,
});
