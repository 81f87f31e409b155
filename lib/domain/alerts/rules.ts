import { z } from 'zod';
import { worded } from '../parse';
import { RATIOS } from '../ratio/descriptions';
import { BUILT_IN_RATIOS, type KnownRatio } from '../ratio-definitions/catalog';
import type { Wording } from '../wording';

/** `points` is a change of a share, and `rise` a rise by a fraction of the usual value. */
export const ThresholdUnit = z.enum(['share', 'points', 'rise', 'milliseconds', 'score']);
export type ThresholdUnit = z.infer<typeof ThresholdUnit>;

/** An own ratio as an alert knew it. It may since have been renamed, redefined or removed. */
export type WatchedRatio = Pick<KnownRatio, 'key' | 'worse' | 'name'>;

export type Rule = {
  id: string;
  name: Wording;
  when: Wording;
  threshold?: { unit: ThresholdUnit; value: number };
  own?: WatchedRatio;
};

const WHEN: Record<KnownRatio['worse'], Wording> = {
  up: { en: "Leaves the prompt's range, or rises above its usual share by", zh: '超出提示词设定的范围，或比平时高出' },
  down: {
    en: "Leaves the prompt's range, halves, or falls below its usual share by",
    zh: '超出提示词设定的范围、降到平时的一半，或比平时低',
  },
  neither: {
    en: 'Only if a prompt states a range for it, and it leaves that',
    zh: '仅当提示词为它设定了范围，且超出该范围',
  },
};

/** On one line, so that a name cannot pose as another line of a chat message. */
export const nameOnOneLine = ({ en, zh }: Wording): Wording => ({
  en: en.replace(/\s+/g, ' '),
  zh: zh.replace(/\s+/g, ' '),
});

function ruleOfRatio({ id, key, kind, worse, alert, ...ratio }: KnownRatio): Rule {
  const name = nameOnOneLine(ratio.name);
  return {
    id,
    name,
    when: WHEN[worse],
    threshold: alert && { unit: 'points', value: alert.change },
    own: kind === 'builtIn' ? undefined : { key, worse, name },
  };
}

export const SLOW_MS = 2000;

const OTHER_RULES: Record<string, Omit<Rule, 'id'>> = {
  redraws: {
    name: RATIOS.redraws.name,
    when: { en: "The model's frames come faster than usual by", zh: '模型输出帧的频率比平时高出' },
    threshold: { unit: 'rise', value: 1 },
  },
  latency: {
    name: { en: 'p95 latency', zh: 'p95 响应时间' },
    when: {
      en: "Passes the prompt's ceiling, or without one stays for 5 minutes above",
      zh: '超过提示词设定的上限；未设上限时，连续 5 分钟高于',
    },
    threshold: { unit: 'milliseconds', value: SLOW_MS },
  },
  cost: {
    name: { en: 'Cost per 1,000 turns', zh: '每千轮费用' },
    when: { en: "Passes the prompt's ceiling, if it states one", zh: '超过提示词设定的上限（如有）' },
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
};

/** A project's rules: the built-in shares', those of other figures, and then one for each own ratio. */
export const rulesOf = (ratios: KnownRatio[]): Rule[] => [
  ...ratios.filter(({ kind, alert }) => kind === 'builtIn' && alert).map(ruleOfRatio),
  ...Object.entries(OTHER_RULES).map(([id, rule]) => ({ id, ...rule })),
  ...ratios.filter(({ kind }) => kind !== 'builtIn').map(ruleOfRatio),
];

const BUILT_IN_RULES = rulesOf(BUILT_IN_RATIOS);

/** What an alert's rule was called when it fired. */
export function ruleOfAlert({ rule, limit }: { rule: string; limit: { own?: WatchedRatio } | null }) {
  const name = limit?.own?.name ?? BUILT_IN_RULES.find(({ id }) => id === rule)?.name ?? { en: rule, zh: rule };
  return { id: rule, name, own: limit?.own };
}

/** Whether the rule still watches what an alert was raised about. A new name changes nothing. */
export const stillWatches = (rule: Rule | undefined, then?: WatchedRatio): rule is Rule =>
  !!rule && rule.own?.key === then?.key && rule.own?.worse === then?.worse;

const LARGEST: Record<ThresholdUnit, number> = { share: 1, points: 1, rise: 100, milliseconds: 600_000, score: 5 };
export const thresholdOf = (rule: Rule) => {
  const unit = rule.threshold?.unit;
  if (!unit) return z.never();
  // In the unit that people see, which for shares and times is not the API's.
  const most = LARGEST[unit];
  const shown = unit === 'score' ? most : unit === 'milliseconds' ? `${most / 1000} s` : `${most * 100}%`;
  const range = { en: `Use more than 0, and at most ${shown}.`, zh: `须大于 0，且不超过 ${shown}。` };
  return z.number().refine((value) => value > 0 && value <= most, worded(range));
};

/** What a project has changed. */
export type RuleOverrides = Partial<Record<string, { enabled?: boolean; threshold?: number }>>;

export const settingOf = (tuning: RuleOverrides, { id, threshold }: Rule) => ({
  enabled: tuning[id]?.enabled ?? true,
  threshold: tuning[id]?.threshold ?? threshold?.value ?? 0,
});
