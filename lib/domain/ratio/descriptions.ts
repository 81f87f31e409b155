import type { Wording } from '../wording';
import type { RatioName } from './ratio';

export type RatioUnit = 'share' | 'perSecond' | 'milliseconds';

export type RatioDescription = {
  name: Wording;
  meaning: Wording;
  unit: RatioUnit;
  /** A share that has this raises alerts: at `change` from its usual value, or from `presumed` until it has one. */
  alert?: { change: number; presumed?: number };
  /** A canary compares those that have this. Without a margin, one can only cause a rollback. */
  canary?: { margin: number | null };
};

/** The ratios that every project has. */
export const RATIOS: Record<RatioName, RatioDescription> = {
  emoji: {
    name: { en: 'Emoji', zh: '表情' },
    meaning: { en: 'Replies with an emoji or a text face', zh: '带表情或颜文字的回复' },
    unit: 'share',
    alert: { change: 0.1, presumed: 0.2 },
    canary: { margin: 0.03 },
  },
  repeat: {
    name: { en: 'Repeats', zh: '重复回复' },
    meaning: { en: 'Replies that repeat an earlier one', zh: '与之前内容重复的回复' },
    unit: 'share',
    alert: { change: 0.05, presumed: 0.05 },
    canary: { margin: 0.02 },
  },
  refusedAction: {
    name: { en: 'Refused actions', zh: '动作被拒' },
    meaning: { en: 'Actions that the model asked for and a gate refused', zh: '模型想执行、但被拦下的动作' },
    unit: 'share',
    alert: { change: 0.25 },
    canary: { margin: null },
  },
  redraws: {
    name: { en: 'Redraws', zh: '刷新频率' },
    meaning: { en: 'How often a streamed reply changes on screen', zh: '流式回复每秒在屏幕上刷新的次数' },
    unit: 'perSecond',
  },
  contextKeptOut: {
    name: { en: 'Context kept out', zh: '未入历史的内容' },
    meaning: { en: "Messages that were not the customer's own words", zh: '不是客户原话、因而未写入历史的消息' },
    unit: 'share',
    alert: { change: 0.1 },
  },
  contractFailure: {
    name: { en: 'Contract failures', zh: '输出不合规' },
    meaning: { en: 'Replies that broke the output contract', zh: '不符合输出约定的回复' },
    unit: 'share',
    alert: { change: 0.1, presumed: 0.1 },
    canary: { margin: 0.02 },
  },
  error: {
    name: { en: 'Errors', zh: '错误' },
    meaning: { en: 'Turns that ended without a reply', zh: '没能给出回复的轮次' },
    unit: 'share',
    alert: { change: 0.05 },
    canary: { margin: 0.01 },
  },
  latency: {
    name: { en: 'Latency', zh: '响应时间' },
    meaning: { en: 'Mean time to a whole reply', zh: '给出完整回复的平均用时' },
    unit: 'milliseconds',
  },
};
