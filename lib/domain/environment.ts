import type { Locale, Wording } from './wording';

const BUILT_IN = new Map<string, Wording>([
  ['production', { en: 'Production', zh: '生产环境' }],
  ['staging', { en: 'Staging', zh: '预发环境' }],
]);

export const environmentName = (id: string, locale: Locale) => BUILT_IN.get(id)?.[locale] ?? id;

/** For the middle of a Chinese sentence, where an id needs spaces and its noun. */
export const environmentInChinese = (id: string) => BUILT_IN.get(id)?.zh ?? ` ${id} 环境`;

/** A sentence, and in brackets the environment that it is about. */
export const withEnvironment = ({ en, zh }: Wording, id: string): Wording => ({
  en: `${en} (${id})`,
  zh: `${zh}（${environmentName(id, 'zh')}）`,
});
