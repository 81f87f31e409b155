import type { Wording } from '@/lib/domain/wording';

export const GUARD_NAMES = new Map<string, Wording>([
  ['emoji', { en: 'Emoji share', zh: '表情比例' }],
  ['provenance', { en: 'History provenance', zh: '历史来源' }],
  ['actions', { en: 'Action gates', zh: '动作把关' }],
]);
