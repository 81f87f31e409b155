export const LOCALES = ['en', 'zh'] as const;
export type Locale = (typeof LOCALES)[number];

/** A sentence for people. Both languages are written together, so neither can be forgotten. */
export type Wording = Record<Locale, string>;

/** The first language of an Accept-Language header, or of a stored choice. */
export const localeOf = (preference: string | null | undefined): Locale =>
  /^\s*zh/i.test(preference ?? '') ? 'zh' : 'en';

/** With commas between the thousands, in either language. */
export const figure = (count: number) => count.toLocaleString('en');

/** For a field that holds one text, and is read by people of either language. */
export const inBothLanguages = ({ en, zh }: Wording) => `${en} ${zh}`;

/** The parts that are there, with each language's own separator. */
export function joinWordings(parts: (Wording | false | undefined)[], en = ' ', zh = ''): Wording {
  const present = parts.filter((part) => !!part);
  return { en: present.map((part) => part.en).join(en), zh: present.map((part) => part.zh).join(zh) };
}

export const shorten = (text: string, most: number) =>
  text.length > most ? `${text.slice(0, most).toWellFormed()}…` : text;
