import { FIELDS, INSTRUCTIONS, INSTRUCTIONS_ZH, PASSAGES, PASSAGES_ZH, TASK_VERBS, TASK_VERBS_ZH } from './words';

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
  `you are (?:an?|the|now)\\b|your (?:task|job|role|goal|answers?|repl)|i (?:want|need|would like) you\\b|be (?:brief|concise|polite)`,
  `(?:use|using|given|based on|if|when)\\b[^.\\n]{0,40}\\b(?:above|the ${AT_SOURCES}|this ${AT_SOURCES}|the answer|you don't know|you do not know)`,
  `(?:[#<\\[【]+ ?(?:${INSTRUCTIONS})\\b|(?:${INSTRUCTIONS}|${INSTRUCTIONS_ZH}) ?[:：]|[#【]+ ?(?:${INSTRUCTIONS_ZH}))`,
  `(?:请你?|只|不要)?(?:${TASK_VERBS_ZH})|请[^。\\n]{0,20}(?:${TASK_VERBS_ZH})|你是|你的(?:任务|职责)|我(?:想让|想要|希望|要)[你您]|[^。\\n]{0,8}(?:以上|上述)(?:${PASSAGES_ZH})`,
].join('|')})`;

export const speaksToModel = (text: string) => SPEAKS.test(text);
const SPEAKS = new RegExp(TO_THE_MODEL, 'i');

const LABEL = `(?:\\b(?:${PASSAGES})|${PASSAGES_ZH})`;
const OPENINGS = [
  `(?<json>\\{\\s{0,99}(?:["'][^"'\\n]{1,99}["'] ?:|\\})|\\[\\s{0,99}(?:\\{\\s{0,99}["']|["']|\\]))`,
  `<(?<tag>(?:\\w{1,30}[_-])?(?:${PASSAGES}|${FIELDS}|${PASSAGES_ZH}))(?: [^<>\\n]{0,200})?>`,
  '(?<fence>```|""")(?:\\w{1,12}\\n)?',
  `(?<label>${[
    `${LABEL}(?: below|如下)?(?:\\*\\*)? ?[:：](?:\\*\\*)?`,
    `(?:#{1,4} |[【\\[]|[-=]{3} ?)[^\\n]{0,30}?${LABEL}(?:[】\\]]| ?[-=]{3}|(?=\\n))`,
    `(?:(?:following|these|this|以下|下面|下列)[^\\n.。]{0,20}${LABEL}|${LABEL} below)[^\\n]{0,160}?(?:[:：]|[.。](?=\\n\\n))(?=\\s{0,9}\\n)`,
  ].join('|')})`,
  `(?<message>${NEXT_MESSAGE})`,
  BLOCK,
].join('|');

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

/** A passage lasts until the app speaks again, or labels its next value. */
const PASSAGE_END = new RegExp(
  `${TO_THE_MODEL}|${NEXT_MESSAGE}|\\n(?:(?:[\\w-]{1,20} )?(?:customer|user|order|today|date|name|question|history)(?: \\w{1,9})? ?:|(?:客户|用户|订单|日期|问题)[^\\n：]{0,4}：|today is|今天是)`,
  'gi',
);

function passageFrom(text: string, from: number, isFirst: boolean): Range {
  const rest = text.slice(from);
  const lead = rest.length - rest.trimStart().length;
  // "Note: answer briefly" is the app's own.
  let length = rest.trimStart().search(PASSAGE_END);
  if (length < 0 && isFirst) length = rest.trimStart().search(/\n\s*\n(?![\s\S]*?\n\s*\n)|\n[^\n]*$/);
  if (length < 0) length = isFirst ? 0 : rest.length - lead;
  return trimmed(text, from + lead, from + lead + length);
}

/** Each search for an end may read the rest of the text, so only so many may fail. */
const MOST_FAILURES = 8;

/** The long values in a system prompt: JSON, and what is tagged, fenced or labelled as material. In order, and apart. */
export function findBlocks(text: string): Range[] {
  const blocks: Range[] = [];
  const opening = new RegExp(OPENING);
  let failures = 0;
  for (let match = opening.exec(text); match && failures < MOST_FAILURES; match = opening.exec(text)) {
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
      const next = text.slice(after, after + 200).trimStart();
      if (OWN_END.test(next) || (message && next.search(OPENING) === 0)) continue;
      // What opens a prompt cannot be all of it.
      block = passageFrom(text, after, start < 40 && !speaksToModel(before));
      const inner = text.slice(block.start, block.end);
      if (message && (inner.length < SHORTEST_PASSAGE || /\b(?:you|must|should)\b|你|必须/i.test(inner))) {
        failures++;
        continue;
      }
      // A short note is a rule of the app's as often as it is a value.
      if (/^notes?\b/i.test(label ?? '') && !/(?:customer|user|account|agent)\S* $/i.test(before)) continue;
      opening.lastIndex = Math.max(after, block.end);
    }
    if (block.end > block.start) blocks.push(block);
  }
  return blocks;
}
const OPENING = new RegExp(OPENINGS, 'gi');

/** The text with one character in the place of each block. */
export function withoutBlocks(text: string, blocks: Range[]): string {
  const before = blocks.map(({ start }, at) => text.slice(blocks[at - 1]?.end ?? 0, start) + BLOCK);
  return before.join('') + text.slice(blocks.at(-1)?.end ?? 0);
}
