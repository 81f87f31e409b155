import type { Locale, Wording } from '@/lib/domain/wording';

const BUILT_IN = new Map<string, Wording>([
  ['production', { en: 'Production', zh: '生产环境' }],
  ['staging', { en: 'Staging', zh: '预发环境' }],
]);

export const environmentName = (id: string, locale: Locale) => BUILT_IN.get(id)?.[locale] ?? id;
