import type { Wording } from '../wording';

/** Told apart by script, so `en` stands for every language in Latin letters. */
export const LANGUAGES = {
  zh: { en: 'Chinese', zh: '中文' },
  en: { en: 'English', zh: '英文' },
  ja: { en: 'Japanese', zh: '日文' },
  ko: { en: 'Korean', zh: '韩文' },
} satisfies Record<string, Wording>;
export type Language = keyof typeof LANGUAGES;

const NOT_PROSE = /https?:\/\/\S+|`[^`]*`|"\w+"\s*:|\b[A-Za-z]*[_\d]\w*/g;
const THREE_WORDS = /[A-Za-z]{2}[^A-Za-z].*?[A-Za-z]{2}[^A-Za-z].*?[A-Za-z]{2}/s;
/** Text without these is English or nothing. */
export const hasCjk = (text: string) => /[\u3041-\ud7a3]/.test(text);
const count = (text: string, pattern: RegExp) => text.match(pattern)?.length ?? 0;

/** The language that a text is written in. Labels, codes and a word or two are in none. */
export function languageOf(text: string): Language | undefined {
  const prose = text.slice(0, 600).replace(NOT_PROSE, ' ');
  if (!hasCjk(prose)) return THREE_WORDS.test(prose) ? 'en' : undefined;
  const words = count(prose, /[A-Za-z]{2,}/g);
  const han = count(prose, /[\u3400-\u9fff]/g);
  const kana = count(prose, /[\u3041-\u30fa]/g);
  if (kana >= 3 && kana * 4 > han && kana + han > words) return 'ja';
  if (count(prose, /[\uac00-\ud7a3]/g) > Math.max(2, han, words)) return 'ko';
  // Chinese is full of English brand names, while English seldom holds Chinese.
  if (han >= 2 && han * 2 > words) return 'zh';
  if (words >= 3) return 'en';
}
