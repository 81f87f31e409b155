import { stringify } from 'yaml';
import { z } from 'zod';
import { Message, textOf } from '@/lib/domain/conversation/message';
import { countUsual } from '@/lib/domain/corpus/headings';
import { checkColumns, LIMITS, tooManyRows } from '@/lib/domain/corpus/limits';
import { type History, historyCell } from '@/lib/domain/corpus/row';
import { brokenRow, type Sheet, unreadableFile } from '@/lib/domain/corpus/sheet';

type Fields = Record<string, unknown>;
const isFields = (value: unknown): value is Fields => typeof value === 'object' && !!value && !Array.isArray(value);

const DEEPEST = 64;
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"?|-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|[[\]{}]/g;

/** JSON.parse would turn 19.90 into 19.9 and round an order number, so such numbers travel as text behind a NUL. */
function parseExactly(text: string): unknown {
  let depth = 0;
  const marked = text.replace(TOKENS, (token) => {
    if (token[0] === '"') return token;
    if ('[{'.includes(token) && ++depth > DEEPEST)
      throw unreadableFile({ en: `The JSON nests more than ${DEEPEST} levels.`, zh: `JSON 嵌套超过 ${DEEPEST} 层。` });
    if (']}'.includes(token)) depth--;
    return '[]{}'.includes(token) || String(Number(token)) === token ? token : `"\\u0000${token}"`;
  });
  return JSON.parse(marked);
}

function cellText(value: unknown): string {
  if (typeof value === 'string') return value.replace(/^\0(?=-?\d)/, '');
  return value == null ? '' : JSON.stringify(value).replace(/"\\u0000([-+.\deE]+)"/g, '$1');
}

const SHARE_GPT_ROLES: Fields = { human: 'user', gpt: 'assistant' };
const Chat = z
  .array(
    z.preprocess(
      (turn) =>
        isFields(turn) && typeof turn.from === 'string'
          ? { role: SHARE_GPT_ROLES[turn.from] ?? turn.from, content: turn.value }
          : turn,
      Message,
    ),
  )
  .min(1);

/** A chat becomes one row: the customer's last message, what was said after it, and the turns before as its history. */
function unfoldChat(record: Fields): Fields {
  const key = ['messages', 'conversations', 'conversation'].find((name) => Array.isArray(record[name]));
  const messages = key && !('input' in record) && Chat.safeParse(record[key]).data;
  if (!key || !messages) return record;
  const turns: History = messages.flatMap((message) => {
    const [role, content] = [message.role, textOf(message)];
    return content && (role === 'user' || role === 'assistant') ? { role, content } : [];
  });
  const last = turns.findLastIndex(({ role }) => role === 'user');
  const system = messages.filter(({ role }) => role === 'system' || role === 'developer').map(textOf);
  const { [key]: _, ...others } = record;
  return {
    input: turns[last]?.content,
    output: turns
      .slice(last + 1)
      .map(({ content }) => content)
      .join('\n'),
    ...(last > 0 && { history: historyCell(turns.slice(0, last)) }),
    ...(system.length && { system: system.join('\n') }),
    ...others,
  };
}

/** A tree of named things, or a map from questions to answers: a row for each leaf, under its path. */
function outline(tree: Fields, path: string[]): Fields[] {
  return Object.entries(tree).flatMap(([name, value]) => {
    if (isFields(value) && Object.values(value).some(isFields)) return outline(value, [...path, name]);
    const output = typeof value === 'object' && value ? stringify(value, { lineWidth: 0 }).trim() : value;
    return { input: [...path, name].join(' › '), output };
  });
}

/** The list of records in a document, which may be wrapped as in {"data": [...]}. */
function findList(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (!isFields(value)) return;
  if (countUsual(Object.keys(unfoldChat(value))) === 2) return [value];
  const lists = Object.values(value).filter((inner) => Array.isArray(inner) && inner.some(isFields)) as unknown[][];
  if (lists.length) return lists.flat();
  const inner = Object.values(value).filter(isFields);
  if (inner.length === 1 && !countUsual(Object.keys(value))) return findList(inner[0]);
  if (inner.length && inner.every((record) => countUsual(Object.keys(record)) === 2)) return inner;
  if (countUsual(Object.keys(value))) return [value];
}

function sheetOf(records: unknown[]): Sheet {
  if (records.every((record) => record === undefined || Array.isArray(record)))
    return { name: '', rows: records.map((record) => record?.map(cellText) ?? []) };
  const positions = new Map<string, number>();
  const rows = records.map((record, at) => {
    const cells: string[] = [];
    if (record === undefined) return cells;
    const fields = typeof record === 'string' ? { input: record } : record;
    if (!isFields(fields)) throw brokenRow('', at + 1, { en: 'it is not a JSON object', zh: '不是 JSON 对象' });
    for (const [name, value] of Object.entries(unfoldChat(fields))) {
      if (!positions.has(name) && positions.set(name, positions.size).size > LIMITS.columns + 1)
        checkColumns([...positions.keys()]);
      cells[positions.get(name) ?? 0] = cellText(value);
    }
    return cells;
  });
  return { name: '', headings: [...positions.keys()], rows };
}

function parseAt(text: string, firstLine: number): unknown {
  try {
    return parseExactly(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    const position = Number(/position (\d+)/.exec(error.message)?.[1] ?? text.length);
    const line = firstLine + text.slice(0, position).trimEnd().split('\n').length - 1;
    const reason = error.message.replace(/( in JSON)? at position.*/s, '').toWellFormed();
    throw brokenRow('', line, { en: `it is not valid JSON (${reason})`, zh: `不是有效的 JSON（${reason}）` });
  }
}

/** JSON or JSON Lines, whichever the content is. */
export function readJson(text: string): Sheet {
  const isLines = /^\s*[{[].*[}\]][^\S\n]*\n\s*[^\s,\]]/.test(text);
  if (isLines) {
    const lines = text.split('\n', 2 * LIMITS.rows + 2);
    if (lines.length > 2 * LIMITS.rows + 1) throw tooManyRows();
    return sheetOf(lines.map((line, at) => (line.trim() ? parseAt(line, at + 1) : undefined)));
  }
  const document = text.trim() ? parseAt(text, 1) : [];
  return sheetOf(findList(document) ?? (isFields(document) ? outline(document, []) : [document]));
}
