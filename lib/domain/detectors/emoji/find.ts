import { characterTable } from '../../character-table';
import { FACES } from './faces';
import { isKaomoji, KAOMOJI } from './kaomoji';
import { prefixPattern, wholePattern } from './shape';
import { WECHAT_CODES } from './wechat';

const { raw } = String;

/** The ranges cover emoji newer than this Node.js. Of the bare text-style symbols, only faces, hands and hearts count. */
const PICTURE = raw`[\p{Emoji_Presentation}\u{1F300}-\u{1F64F}\u{1F680}-\u{1F6FF}\u{1F90C}-\u{1F9FF}\u{1FA70}-\u{1FAFF}☺☹❤❣✌☝✍⛹]`;
const SYMBOL = raw`\p{Extended_Pictographic}`;
const TRAILER = raw`(?:[\uFE0E\uFE0F\p{Emoji_Modifier}\u{E0020}-\u{E007F}]|\u200D${SYMBOL}?)`;
/** A keycap loses its frame and keeps its digit, since "reply 1️⃣" must still say what to reply. */
const KEYCAP = raw`[#*]?\uFE0F?\u20E3`;
const FLAG = raw`\p{Regional_Indicator}{2}`;
const UNICODE = raw`(?:${FLAG}|${PICTURE}|${SYMBOL}(?=\uFE0F|\u200D${SYMBOL}))${TRAILER}*|${KEYCAP}`;
const BRACKETED = raw`\[[^\[\]\n]{1,12}\]`;

const SHAPES = [KAOMOJI, ...FACES];
const BEGUN_UNICODE = raw`(?:${FLAG}|${PICTURE}|${SYMBOL})${TRAILER}*|[#*]?\uFE0F?\u20E3\d?|[#*]\uFE0F?|\uFE0F|\x60+`;

const CANDIDATE = new RegExp(
  `(${UNICODE})|(\`+|\\n)|(${BRACKETED})|(${wholePattern(KAOMOJI)})|${FACES.map(wholePattern).join('|')}`,
  'uy',
);
const UNFINISHED = new RegExp(`(?:${BEGUN_UNICODE}|${SHAPES.map(prefixPattern).join('|')})$`, 'uy');
const FIRST_CHARACTER = new RegExp(
  raw`^(?:${BEGUN_UNICODE}|\u20E3|[\n[\uD83C-\uD83E]|${SHAPES.map(({ parts }) => prefixPattern({ parts })).join('|')})$`,
  'u',
);
/** Every emoji holds one of these. Most text holds none, and is passed after this one quick look. */
const TELLTALE =
  /[[(（ʕ꒰༼^＾＿;=<＜\u2190-\u2BFF\uD83C-\uD83E‿︿﹏ω▽Ддᴗ]|\u20E3|\uFE0F|[:：](?! |\d\d)|[ಠಥʘ￣•]|(?<![a-z]{2})_|[xX]D|T-T|-[)\]]|Q[Aw]Q/;
const CODE_BEGINNINGS = new Set([...WECHAT_CODES].flatMap((code) => [...code].map((_, i) => code.slice(0, i + 1))));

const isStarter = characterTable((character) => FIRST_CHARACTER.test(character));
const isLatinLetter = (code: number) => (code | 32) >= 97 && (code | 32) <= 122;

/** The full patterns are slow, so they are tried only where something could start. Nothing starts inside a word. */
function mayStart(text: string, at: number): boolean {
  const code = text.charCodeAt(at);
  return isStarter(code) && !(at > 0 && isLatinLetter(code) && isLatinLetter(text.charCodeAt(at - 1)));
}

function matchAt(pattern: RegExp, text: string, at: number) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

export const mayHoldEmoji = (text: string) => TELLTALE.test(text);

/** Inside Markdown code, only Unicode emoji count. */
export type MarkdownState = { code: 'none' | 'inline' | 'block' };

function passMark(place: MarkdownState, mark: string) {
  if (mark.length >= 3) place.code = place.code === 'block' ? 'none' : 'block';
  else if (place.code !== 'block') place.code = mark !== '\n' && place.code === 'none' ? 'inline' : 'none';
}

function isWeChatCode(code: string, text: string, start: number): boolean {
  if (!WECHAT_CODES.has(code)) return false;
  const isLink = text[start + code.length] === '(';
  const isIndexOrValue =
    /^\[(?:OK|NO|666)/.test(code) && /(?:[\w)[]|[:=] ?)$/.test(text.slice(Math.max(0, start - 2), start));
  return !isLink && !isIndexOrValue;
}

type Span = { start: number; end: number };

/** The next emoji that starts in `from` to `before`. It moves `place` along as it reads. */
export function nextEmoji(text: string, from: number, before: number, place: MarkdownState): Span | undefined {
  for (let start = from; start < before; start++) {
    const match = mayStart(text, start) && matchAt(CANDIDATE, text, start);
    if (!match) continue;
    const [found, unicode, mark, bracketed, kaomoji] = match;
    if (mark) {
      passMark(place, mark);
      start += mark.length - 1;
      continue;
    }
    const isWritten = () => (bracketed ? isWeChatCode(found, text, start) : !kaomoji || isKaomoji(found));
    if (unicode || (place.code === 'none' && isWritten())) return { start, end: start + found.length };
  }
}

/** The first place, at or after `from`, where what the text means depends on what comes next. */
export function firstUndecidedIndex(text: string, from: number): number {
  const known = /[\uD800-\uDBFF]$/.test(text.slice(-1)) ? text.slice(0, -1) : text;
  let shape = from;
  while (shape < known.length && !(mayStart(known, shape) && matchAt(UNFINISHED, known, shape))) shape++;
  const bracket = known.lastIndexOf('[');
  return bracket >= from && CODE_BEGINNINGS.has(known.slice(bracket)) ? Math.min(shape, bracket) : shape;
}
