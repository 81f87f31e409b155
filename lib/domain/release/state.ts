export const STATES = ['review', 'canary', 'live', 'superseded', 'rolled_back', 'closed'] as const;
export type ReleaseState = (typeof STATES)[number];

export const STATE_NAMES = {
  review: { en: 'In review', zh: '评审中' },
  canary: { en: 'Canary', zh: '灰度中' },
  live: { en: 'Live', zh: '线上' },
  superseded: { en: 'Superseded', zh: '已被取代' },
  rolled_back: { en: 'Rolled back', zh: '已回滚' },
  closed: { en: 'Closed', zh: '已关闭' },
} as const;
