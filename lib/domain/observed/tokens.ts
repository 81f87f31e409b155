import { BLOCK, type Range } from './blocks';

/** A word, a Chinese character or a mark, or else a whole value that its shape gives away. */
export type Token = Range & { text: string; kind?: 'date' | 'time' | 'email' | 'url' | 'code' | 'block' };

const MONTH =
  '(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)';
const WEEKDAY = '(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day';
const WEEKDAY_ZH = '(?:星期|周|礼拜)[一二三四五六日天]';
const DAY = '\\d\\d?(?:st|nd|rd|th)?';
const NUMERAL = '[\\d〇零一二三四五六七八九十]';
const TIME =
  '(?:[上下中]午|晚上|凌晨)?\\d\\d?:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?(?: ?[AaPp][Mm]\\b)?(?:Z| ?(?:UTC|GMT))?(?:[+-]\\d\\d:?\\d\\d)?';
const DAYS = [
  '\\d{4}[-/.]\\d\\d?[-/.]\\d\\d?|\\d\\d?[-/.]\\d\\d?[-/.]\\d{4}|\\d\\d?/\\d\\d?/\\d\\d',
  `${MONTH}\\.? (?:\\d{4}|${DAY}(?:,? \\d{4})?)`,
  `${DAY}(?: of |[ -])${MONTH}(?![a-z])(?:,?[ -]\\d{4})?`,
  `(?:${NUMERAL}{4} ?年 ?)?${NUMERAL}{1,2} ?月 ?${NUMERAL}{1,3} ?[日号]`,
].join('|');
const DATE = `(?:(?:${WEEKDAY}|Mon|Tue|Wed|Thu|Fri|Sat|Sun),? )?(?:${DAYS})(?!\\d|-\\w)(?:[ ，]?${WEEKDAY_ZH})?(?:(?:T|,? | at )?${TIME})?`;

const LETTER = '(?:(?![\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Thai}])[\\p{L}\\p{M}\\d])';
const TOKEN = new RegExp(
  [
    // Most of a prompt, found at little cost.
    '[a-z]+(?=[ ,]|\\. )',
    `(${DATE}|${WEEKDAY}\\b|${WEEKDAY_ZH})`,
    `(${TIME})`,
    '([\\w.+-]{1,64}@[\\w-]{1,63}(?:\\.[\\w-]{1,63}){1,5})',
    '(https?://[!#-&*-;=?-Z_a-z~]*[\\w/=])',
    `((?:(?:[$€£¥]|N[Oo]\\.)(?=\\d))?${LETTER}+(?:(?:[-_]|['’](?!s\\b)|(?<=\\d)[.,/](?=\\d))${LETTER}+)*)`,
    '\\S',
  ].join('|'),
  'gu',
);

function kindOf([text, date, time, email, url, word]: RegExpExecArray): Token['kind'] {
  if (word) return /\d/.test(word) ? 'code' : undefined;
  if (date || time) return date ? 'date' : 'time';
  if (email || url) return email ? 'email' : 'url';
  return text === BLOCK ? 'block' : undefined;
}

/** White space is no token, so it never tells two prompts apart. */
export const tokenise = (text: string): Token[] =>
  Array.from(text.matchAll(TOKEN), (match) => ({
    text: match[0],
    start: match.index,
    end: match.index + match[0].length,
    kind: kindOf(match),
  }));
