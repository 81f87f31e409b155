import { RATIOS } from '../ratio/descriptions';
import type { RatioName } from '../ratio/ratio';
import type { Wording } from '../wording';

const ratioNames = Object.fromEntries(Object.entries(RATIOS).map(([id, { name }]) => [id, name]));

/** The built-in ratios, and what else a canary measures of a conversation. */
export const MEASURE_NAMES = {
  ...(ratioNames as Record<RatioName, Wording>),
  slow: { en: 'Slow replies', zh: '回复过慢' },
  incomplete: { en: 'Not completed', zh: '未完成' },
  thumbsDown: { en: 'Thumbs down', zh: '差评' },
  completed: { en: 'Completion', zh: '完成率' },
  repeatQuestion: { en: 'Repeated questions', zh: '重复提问率' },
  trueCompletion: { en: 'True completion', zh: '真实完成率' },
  clicked: { en: 'Clicks', zh: '点击率' },
  escalated: { en: 'Escalation', zh: '转人工率' },
  rating: { en: 'Rating', zh: '评分' },
  duration: { en: 'Duration', zh: '会话时长' },
  cost: { en: 'Cost', zh: '每个会话的成本' },
} satisfies Record<string, Wording>;

/** The rest are rates. */
export const MEAN_MEASURES = ['rating', 'duration', 'cost'];

export const percentText = (rate: number) => `${Number((rate * 100).toPrecision(rate < 0.1 ? 2 : 3))}%`;
