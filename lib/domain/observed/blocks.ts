import {
  DETAILS,
  FIELDS,
  FIELDS_ZH,
  INSTRUCTIONS,
  INSTRUCTIONS_ZH,
  OTHER_VERBS,
  PASSAGES,
  TASK_VERBS,
  TASK_VERBS_ZH,
} from './words';

export type Range = { start: number; end: number };

/** Stands between two system messages. */
export const NEXT_MESSAGE = '\x1e';
/** Stands for a block that was taken out. */
export const BLOCK = '\ufffc';

const SENTENCE_START = '(?<=^|[\\n。！？；]|[.!?]["”)]? )[ \\t]{0,8}(?:[-*] |\\d\\. )?';
const AT_SOURCES = '(?:context|passages?|documents?|sources?|question|user)';

/** The start of a sentence that speaks to the model. A retrieved passage speaks to a customer, or to nobody. */
const TO_THE_MODEL = `${SENTENCE_START}(?:${[
  `(?:(?:please|now|then|only|always|never|do not|don't),? ){0,2}(?:${TASK_VERBS})\\b`,
  `you are (?:an?|the|now)\\b|your (?:task|job|role|goal|answers?|repl)|i (?:want|need|would like|will give|will provide) you\\b|as an? [^.,\\n]{1,40}, (?:you|i)\\b|be (?:brief|concise|polite)`,
  `(?:use|using|given|based on|if|when)\\b[^.\\n]{0,40}\\b(?:above|the ${AT_SOURCES}|this ${AT_SOURCES}|the answer|you don't know|you do not know)`,
  `(?:[#<\\[【]+ ?(?:${INSTRUCTIONS})\\b|(?:${INSTRUCTIONS}|${INSTRUCTIONS_ZH}) ?[:：]|[#【]+ ?(?:${INSTRUCTIONS_ZH}))`,
  `(?:请你?|只|不要)?(?:${TASK_VERBS_ZH})|请[^。\\n]{0,20}(?:${TASK_VERBS_ZH})|(?:现在|接下来)?，?你(?:是|现在|将|需要|必须|应该?|的任务|的职责)|作为一|(?:接下来)?我(?:想让|想要|希望|要|需要|会给|将给|发送给)[你您]|[^。\\n]{0,8}(?:以上|上述)(?:${PASSAGES})`,
].join('|')})`;

const SPEAKS = new RegExp(TO_THE_MODEL, 'i');
export const speaksToModel = (text: string) => SPEAKS.test(text);

const RETRIEVED = 'context|documents?|passages?|excerpts?|sources|articles?|snippets|results|上下文|资料|文档|片段';
const LABEL = `(?<![a-z])(?:${PASSAGES})`;
const OPENINGS = [
  `(?<json>\\{\\s{0,99}(?:["'][^"'\\n]{1,99}["'] ?:|\\})|\\[\\s{0,99}(?:\\{\\s{0,99}["']|["']|\\]))`,
  `<(?<tag>(?:\\w{1,30}[_-])?(?:${PASSAGES}|${FIELDS}))(?: [^<>\\n]{0,200})?>`,
  '(?<fence>```|""")(?:\\w{1,12}\\n)?',
  `(?<label>${[
    `${LABEL}(?: below|如下)?(?:\\*\\*)? ?[:：](?:\\*\\*)?`,
    `(?:#{1,4} |[【\\[]|[-=]{3} ?)[^\\n]{0,30}?${LABEL}(?:[】\\]]| ?[-=]{3}|(?=\\n))`,
    `(?:(?:following|these|this|以下|下面|下列)[^\\n.。]{0,20}${LABEL}|${LABEL} below)[^\\n.。]{0,80}?[:：](?!/)`,
    `(?:(?:following|以下|下面|下列)[^\\n.。]{0,20}(?:${RETRIEVED})|(?:${RETRIEVED}) below)[^\\n]{0,400}?[.。:：](?= ?\\n\\n)`,
  ].join('|')})`,
  `(?<message>${NEXT_MESSAGE})`,
  BLOCK,
].join('|');

const OPENING = new RegExp(OPENINGS, 'gi');

/** What follows is the shape that a reply must have, or an example of one, and so a part of the prompt. */
const ASKS_FOR_SHAPE =
  /(?:format|schema|shape|example|like|reply|respond|answer|return|output|格式|返回|输出|例如|示例)[^.。\n]{0,40}\s*$/i;
const OWN_END = /^(?:\{\s*["'}]|\[\s*[{"'\]]|```|"""|<\w+[ >])/;
const SHORTEST_PASSAGE = 160;

function endOfJson(text: string, start: number): number | undefined {
  let [depth, quote] = [0, ''];
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (quote && character === '\\') at++;
    else if (quote) quote = character === quote ? '' : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (character === '{' || character === '[') depth++;
    else if ((character === '}' || character === ']') && --depth === 0) return at + 1;
  }
}

function trimmed(text: string, start: number, end: number): Range {
  const inner = text.slice(start, end);
  const from = end - inner.trimStart().length;
  return { start: from, end: from + inner.trim().length };
}

const ABOUT_THE_CALL =
  "today is|today's date|you are (?:talking|speaking|chatting|serving|helping)|(?:the )?(?:customer|user)(?:'s name| name)?(?: is|:)|今天是|你正在|(?:当前)?(?:客户|用户|顾客)(?:姓名)?[是：]";

/** A closing paragraph is the app's on weaker signs. */
const LAST_WORD = `(?<=\\n\\n)(?:(?:${OTHER_VERBS}|never|always|only|handle|focus|you (?:must|should|will|only|handle|help))\\b|请勿|不要|只|务必)(?=[^\\n]{0,500}\\s{0,9}$)`;

/** A passage lasts until the app speaks again, or labels its next value. */
const PASSAGE_END = new RegExp(
  `${TO_THE_MODEL}|${NEXT_MESSAGE}|${SENTENCE_START}(?:${ABOUT_THE_CALL})|${LAST_WORD}|\\n(?:(?:[\\w-]{1,20} )?(?:customer|user|order|today|date|name|question|history)(?: \\w{1,9})? ?:|(?:客户|用户|订单|日期|问题)[^\\n：]{0,4}：)`,
  'gi',
);

const FIELD_LINE = new RegExp(`^[-*] |^(?:${FIELDS}|${FIELDS_ZH})[\\w ]{0,10}[:：]`, 'i');
const OF_INSTRUCTIONS = new RegExp(`(?:${INSTRUCTIONS}|${INSTRUCTIONS_ZH})[:：]$`, 'i');
const OF_DETAILS = new RegExp(`^(?!following|these|this|以下|下面|下列).*(?:${DETAILS})\\W*$`, 'i');
/** A label starts a sentence, give or take a few words. */
const BEFORE_LABEL = new RegExp(
  `(?:^|[\\n。！？；${NEXT_MESSAGE}]|[.!?] )\\W*(?:(?:[\\w'’]+[ _-]){0,4}|\\p{sc=Han}{0,8})$`,
  'u',
);

/** With `isFirst`, nothing has spoken to the model yet, so the passage cannot be all that is left. */
function passageFrom(text: string, from: number, isFirst: boolean): Range {
  const rest = text.slice(from).trimStart();
  const start = text.length - rest.length;
  let length = rest.search(PASSAGE_END);
  const lineStart = rest.lastIndexOf('\n', length);
  if (length > 0 && lineStart > 0 && rest[length] !== NEXT_MESSAGE) length = lineStart;
  if (length < 0 && isFirst)
    length = Math.max(0, rest.includes('\n\n') ? rest.trimEnd().lastIndexOf('\n\n') : rest.trimEnd().lastIndexOf('\n'));
  return trimmed(text, start, length < 0 ? text.length : start + length);
}

/** What follows a label, if that is a value. */
function labelledBlock(text: string, { start, end }: Range): Range | undefined {
  const [before, label, after] = [
    text.slice(Math.max(0, start - 60), start),
    text.slice(start, end),
    text.slice(end, end + 200),
  ];
  const endsLine = /^[ \t\r]*\n/.test(after);
  if (OWN_END.test(after.trimStart()) || !(endsLine || BEFORE_LABEL.test(before))) return;
  if (OF_INSTRUCTIONS.test(label)) return;
  // A note is as often a rule of the app's.
  if (
    /^(?:notes?\b|备注)/i.test(label) &&
    !/(?:(?:customer|user|account|agent|order)\S* |客户|用户|订单)$/i.test(before)
  )
    return;
  const isFirst = start < 40 && label.length < 24 && !speaksToModel(before);
  if (!OF_DETAILS.test(label)) return passageFrom(text, end, isFirst);
  // Each of a list's fields is a value of its own.
  if (endsLine && FIELD_LINE.test(after.trimStart())) return;
  const from = end + after.length - after.trimStart().length;
  const stop = text.indexOf(endsLine ? '\n\n' : '\n', from);
  return passageFrom(
    stop < 0 ? text : text.slice(0, stop),
    end,
    (stop < 0 || !text.slice(stop, stop + 9).trim()) && isFirst,
  );
}

/** A later system message that is long, and has not a word for the model. */
function materialMessage(text: string, start: number): Range | undefined {
  const stop = text.indexOf(NEXT_MESSAGE, start);
  const message = text.slice(start, stop < 0 ? undefined : stop);
  if (message.length < SHORTEST_PASSAGE || message.slice(0, 40).search(OPENING) >= 0) return;
  if (speaksToModel(message) || /\b(?:you|must|should)\b|你|必须/i.test(message)) return;
  return trimmed(text, start, start + message.length);
}

/** Each search for an end may read the rest of the text, so only so many may fail. */
const MOST_FAILURES = 8;
const MOST_OPENINGS = 500;

/** The long values in a system prompt: JSON, and what is tagged, fenced or labelled as material. In order, and apart. */
export function findBlocks(text: string): Range[] {
  const blocks: Range[] = [];
  const opening = new RegExp(OPENING);
  let [failures, openings] = [0, 0];
  for (
    let match = opening.exec(text);
    match && failures < MOST_FAILURES && openings++ < MOST_OPENINGS;
    match = opening.exec(text)
  ) {
    const { json, tag, fence, label, message } = match.groups ?? {};
    const [start, after] = [match.index, opening.lastIndex];
    const before = text.slice(Math.max(0, start - 60), start);
    let block: Range = { start, end: after };
    if (json || tag || fence) {
      const end = json ? (endOfJson(text, start) ?? -1) : text.indexOf(fence ?? `</${tag}>`, after);
      if (end < 0) {
        failures++;
        continue;
      }
      opening.lastIndex = end + (fence?.length ?? 0);
      block = json ? { start, end } : trimmed(text, after, end);
      if (!tag && ASKS_FOR_SHAPE.test(before)) continue;
      if (fence && text.slice(block.start, block.start + 99).search(SPEAKS) === 0) continue;
    } else if (label || message) {
      block = (label ? labelledBlock(text, block) : materialMessage(text, after)) ?? { start, end: start };
      opening.lastIndex = Math.max(after, block.end);
    }
    if (block.end > block.start) blocks.push(block);
  }
  return blocks;
}

/** The text with one character in the place of each block. */
export function withoutBlocks(text: string, blocks: Range[]): string {
  const before = blocks.map(({ start }, at) => text.slice(blocks[at - 1]?.end ?? 0, start) + BLOCK);
  return before.join('') + text.slice(blocks.at(-1)?.end ?? 0);
}
