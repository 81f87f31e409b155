import { wordsOfAsides } from './asides';
import { NEXT_MESSAGE, type Range, speaksToModel } from './blocks';
import type { Token } from './tokens';
import * as words from './words';

/**
 * A run of tokens that may have been filled in. One that is not `likely` could as well be ordinary words, so it counts
 * as a value only where another call has a likely one. A word of an aside counts wherever calls differ in it.
 */
export type Span = Range & { likely: boolean; kind: 'shape' | 'name' | 'field' | 'quote' | 'aside' };

const whole = (body: string) => new RegExp(`^(?:${body})$`, 'i');
const VERB = whole(`${words.TASK_VERBS}|${words.OTHER_VERBS}`);
const NOT_A_NAME = whole(words.NOT_NAMES);
const PARTICLE = new RegExp(`^(?:(?:${words.NAME_PARTICLES})$|(?:al|el|d|l)[-'’]\\p{Lu})`, 'u');
const TITLE = /^(?:Mrs?|Ms|Dr|Prof|Jr|Sr|St|\p{Lu})$/u;
const OBJECT = whole('the|this|these|each|every|all|any|an?|my|your|it|them|only|into|like');
const HAN = /^\p{sc=Han}/u;
const DOUBLE_SURNAME = new RegExp(`^(?:${words.DOUBLE_SURNAMES})`);

const BEFORE_ROLE = /(?:\ban? |(?:充当|担任|扮演|作为|一[个名位]) ?)$/i;
const PERSON_CUE = `\\b(?:${words.PERSON}|named|called|dear|hello|hi|helping|serving|assisting|(?:talking|speaking|chatting) (?:to|with))(?: is|,|:)? |(?:${words.PERSON_ZH}|叫|尊敬的|接待)[是为：:]? ?`;
const BEFORE_PERSON = new RegExp(`(?:${PERSON_CUE})$`, 'i');

const PREPOSITION = /(?:(?<![作成因认以])为|[给向和与跟帮]|告诉|帮助|协助)$/;
const AFTER_PERSON =
  /^\p{sc=Han}{2,3}(?:服务|提供|解答|对话|聊天|沟通|的订单|，?[你您]好|是[你您]的|[在于，、, ]?[\dA-Z])/u;

/** Whether these words announce a person's name. The bot's own is none. */
export const announcesPerson = (before: string) =>
  BEFORE_PERSON.test(before) && !/(?:your name|you are (?:called|named)|你的名字|你叫)[^.。]{0,4}$/i.test(before);

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
const isWord = (pair: string) => segmenter.segment(pair).containing(0)?.segment === pair;

const FIELD = new RegExp(
  `(?:(?:\\b(?:${words.FIELDS}|[a-z]{1,20}_[a-z_]{1,30})|${words.FIELDS_ZH})(?:\\*\\*)? ?[:：=](?:\\*\\*)?|\\b(?:(?:user)?name|id|number|city|location|plan|tier|status|product) is |(?:姓名|名字|昵称|城市|等级|状态)[是为叫])[ \\t]{0,9}`,
  'gi',
);
const QUOTE = /(?<=“)[^“”\n]{1,300}(?=”)|(?<=「)[^「」\n]{1,300}(?=」)|(?<=《)[^《》\n]{1,300}(?=》)|"[^"\n]{1,300}"/g;
const BEFORE_OWN_WORDS = new RegExp(
  `(?:${words.TASK_VERBS}|${words.TASK_VERBS_ZH}|say|said as|with|only|说|输出)\\W{0,3}$`,
  'i',
);
const CLAUSE_END = new RegExp(`[,;|)\\]<\\n，；。！？、）】${NEXT_MESSAGE}]|[.!?](?:\\s|$)|$`);
const LINE_END = new RegExp(`[\\n;|；。${NEXT_MESSAGE}]|[.!?](?:\\s|$)|$`);

type Names = [length: number, likely: boolean][];
const LEADS_TO_NAME = new Set('to with is customer Customer user User named called Hello Hi'.split(' '));

function lowerCaseNames(text: string, tokens: Token[], at: number): Names {
  const { text: word, start } = tokens[at] as Token;
  if (word === '#' || PARTICLE.test(word)) return [[1, false]];
  if (!LEADS_TO_NAME.has(tokens[at - 1]?.text ?? '') || !BEFORE_PERSON.test(text.slice(Math.max(0, start - 24), start)))
    return [];
  const name = text.slice(start, start + 60).match(/^\p{Ll}+(?: \p{Ll}+){0,2}/u)?.[0];
  return name?.split(' ').map((_, more) => [more + 1, false]) ?? [];
}

function namesAt(text: string, tokens: Token[], at: number, isChinese: boolean): Names {
  const { text: word, start } = tokens[at] as Token;
  const before = () => text.slice(Math.max(0, start - 24), start);
  if (word < '\x80' && !/^[A-Z]/.test(word)) return lowerCaseNames(text, tokens, at);
  if (HAN.test(word)) {
    const follows = HAN.test(text[start - 1] ?? '');
    const isSurname = words.PLAIN_SURNAMES.includes((/[小老]/.test(word) && text[start + 1]) || word);
    const isDouble = DOUBLE_SURNAME.test(text.slice(start, start + 2));
    const mayBeSurname = isSurname || isDouble || words.OTHER_SURNAMES.includes(word);
    if (!mayBeSurname && follows && !/[户客员叫是]/.test(text[start - 1] ?? '')) return [];
    const run = text.slice(start, start + 13).match(/^[\p{sc=Han}·]+/u)?.[0] ?? word;
    const length = [...run].length;
    if (!follows && length <= 12 && (!isChinese || run.includes('·'))) return [[length, true]];
    const isAnnounced = BEFORE_PERSON.test(before());
    if (!mayBeSurname && !isAnnounced) return [];
    const isAddressed = () =>
      (!follows || PREPOSITION.test(before())) && AFTER_PERSON.test(text.slice(start, start + 12));
    const isInWord = () =>
      isWord(run.slice(0, 2)) || (follows && !PREPOSITION.test(before()) && isWord(text.slice(start - 1, start + 1)));
    const likely = mayBeSurname && (isSurname || isDouble || isAnnounced || isAddressed() || !isInWord());
    const titled = run.match(/^.{1,3}?(?:先生|女士|小姐)/u)?.[0].length;
    const lengths = (isDouble ? [3, 4] : [2, 3]).filter((one) => one <= length);
    return titled && mayBeSurname ? [[titled, true]] : lengths.map((one) => [one, likely]);
  }
  if (/^\p{Lu}/u.test(word)) {
    const next = tokens[at + 1]?.text ?? '';
    const opens = /(?:^|[.!?:\n。：])\W*$/.test(before()) && !TITLE.test(tokens[at - 2]?.text ?? '');
    if (opens && (VERB.test(word) || (OBJECT.test(next) && /^[a-z]/.test(next)))) return [];
    const isShouted = word === word.toUpperCase();
    const isOrdinary = NOT_A_NAME.test(word) || VERB.test(word) || BEFORE_ROLE.test(before());
    const likely = !isOrdinary && (!isShouted || word.includes('-') || BEFORE_PERSON.test(before()));
    return TITLE.test(word) && next === '.'
      ? [
          [1, likely],
          [2, word.length > 1],
        ]
      : [[1, likely]];
  }
  if (/^\p{Lo}/u.test(word)) return [[1, /[a-z]/.test(before() + text.slice(start, start + 40))]];
  return lowerCaseNames(text, tokens, at);
}

/** What follows a label such as "City:", and what stands in quotes. */
function marked(text: string): (Range & Pick<Span, 'kind'>)[] {
  const fields = [...text.matchAll(FIELD)].flatMap(({ index, 0: label }) => {
    const start = index + label.length;
    const rest = text.slice(start, start + 120);
    return [...new Set([rest.search(CLAUSE_END), rest.search(LINE_END)])].flatMap((length) => {
      const value = rest.slice(0, length);
      const isShort = value.split(' ').length <= 4 && value.length <= (/\p{sc=Han}/u.test(value) ? 12 : 60);
      const fillsLine = /^(?:\n|$)/.test(text.slice(start + length, start + length + 1)) && !/[:：=]/.test(value);
      const addresses = /\b(?:you|your|i)\b|[你您请]/i.test(value) || speaksToModel(value.replace(/ /g, '\n'));
      return (isShort || fillsLine) && !addresses ? [{ start, end: start + length, kind: 'field' as const }] : [];
    });
  });
  const quotes = [...text.matchAll(QUOTE)].flatMap(({ index, 0: quote }) => {
    if (text[index + quote.length] === ':' || BEFORE_OWN_WORDS.test(text.slice(Math.max(0, index - 16), index)))
      return [];
    const mark = quote.startsWith('"') ? 1 : 0;
    return [{ start: index + mark, end: index + quote.length - mark, kind: 'quote' as const }];
  });
  return [...fields, ...quotes];
}

/** The first token that starts at this offset or after it. */
function tokenAt(tokens: Token[], offset: number): number {
  let [low, high] = [0, tokens.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((tokens[middle] as Token).start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** What is known of the prompt that a text is from. `hasMore` says that the text is not all of it. */
export type Surroundings = { isChinese: boolean; hasMore: boolean };

/** Every place where a value may stand, counted in tokens. Spans may overlap. */
export function findSpans(text: string, tokens: Token[], { isChinese, hasMore }: Surroundings): Span[] {
  const spans = tokens.flatMap(({ kind }, start): Span[] =>
    kind
      ? [{ start, end: start + 1, likely: true, kind: 'shape' }]
      : namesAt(text, tokens, start, isChinese).map(([length, likely]) => ({
          start,
          end: Math.min(start + length, tokens.length),
          likely,
          kind: 'name',
        })),
  );
  for (const { start, end, kind } of marked(text))
    spans.push({ start: tokenAt(tokens, start), end: tokenAt(tokens, end), likely: true, kind });
  for (const start of wordsOfAsides(text, tokens, hasMore))
    spans.push({ start, end: start + 1, likely: false, kind: 'aside' });
  return spans.filter(({ start, end }) => end > start).sort((a, b) => a.start - b.start || a.end - b.end);
}
