import { stringify } from 'yaml';
import { z } from 'zod';
import { ChatMessage, isInstruction, textOf } from '@/lib/domain/conversation/message';
import { countKnownHeadings } from '@/lib/domain/corpus/headings';
import { CORPUS_LIMITS, checkColumns, tooManyRows } from '@/lib/domain/corpus/limits';
import { type History, historyCell } from '@/lib/domain/corpus/row';
import { brokenRow, type Sheet } from '@/lib/domain/corpus/sheet';
import { isObject } from '@/lib/domain/json';
import { cellText, checkJsonSize, isJsonLines, parseLenientJson, withoutComments } from './json-text';

type Fields = Record<string, unknown>;

const SHARE_GPT_ROLES: Fields = { human: 'user', gpt: 'assistant' };
const Chat = z
  .array(
    z.preprocess(
      (turn) =>
        isObject(turn) && typeof turn.from === 'string'
          ? { role: SHARE_GPT_ROLES[turn.from] ?? turn.from, content: turn.value }
          : turn,
      ChatMessage,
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
  const system = messages.filter(isInstruction).map(textOf);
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

const Pairs = z.array(z.tuple([z.string(), z.string()]));

/** Fine-tuning sets split a question into `instruction` and `input`, and write earlier turns as pairs. */
function unfoldTuning(record: Fields): Fields {
  const { instruction, input, ...others } = record;
  const isSplit = typeof instruction === 'string' && typeof input === 'string' && !('_id' in record);
  const whole = isSplit ? { input: [instruction, input].filter(Boolean).join('\n'), ...others } : record;
  const turns = Array.isArray(record.history) && Pairs.safeParse(record.history).data?.flat();
  if (!turns) return whole;
  return {
    ...whole,
    history: historyCell(turns.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }))),
  };
}

/** A data frame is saved column by column: {"question": ["…"]}, or {"question": {"0": "…"}}. */
function fromColumns(frame: Fields): Fields[] | undefined {
  const columns = Object.entries(frame);
  const isColumn = (cells: unknown) =>
    typeof cells === 'object' && cells && Object.keys(cells).every((at) => /^\d+$/.test(at));
  if (countKnownHeadings(Object.keys(frame)) < 2 || columns.length > CORPUS_LIMITS.columns) return;
  if (!columns.every(([, cells]) => isColumn(cells))) return;
  const places = new Set(columns.flatMap(([, cells]) => Object.keys(cells as Fields)));
  if (places.size > CORPUS_LIMITS.rows) throw tooManyRows();
  return [...places].map((at) => Object.fromEntries(columns.map(([name, cells]) => [name, (cells as Fields)[at]])));
}

/** A tree of named things, or a map from questions to answers: a row for each leaf, under its path. */
function outline(tree: Fields, path: string[]): Fields[] {
  return Object.entries(tree).flatMap(([name, value]) => {
    if (isObject(value) && Object.values(value).some(isObject)) return outline(value, [...path, name]);
    const output =
      typeof value === 'object' && value
        ? stringify(value, (_, inner) => (typeof inner === 'string' ? cellText(inner) : inner), { lineWidth: 0 }).trim()
        : value;
    return { input: [...path, name].join(' › '), output };
  });
}

/** The list of records in a document, which may be wrapped as in {"data": [...]}. */
function findList(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (!isObject(value)) return;
  if (countKnownHeadings(Object.keys(unfoldChat(value))) === 2) return fromColumns(value) ?? [value];
  const lists = Object.values(value).filter((inner) => Array.isArray(inner) && inner.some(isObject)) as unknown[][];
  if (lists.length) return lists.flat();
  const inner = Object.values(value).filter(isObject);
  if (inner.length === 1 && !countKnownHeadings(Object.keys(value))) return findList(inner[0]);
  if (inner.length && inner.every((record) => countKnownHeadings(Object.keys(record)) === 2)) return inner;
  if (countKnownHeadings(Object.keys(value))) return [value];
}

function sheetOf(records: unknown[]): Sheet {
  if (records.every((record) => record === undefined || Array.isArray(record)))
    return { name: '', rows: records.map((record) => record?.map(cellText) ?? []) };
  const positions = new Map<string, number>();
  const rows = records.map((record, at) => {
    const cells: string[] = [];
    if (record === undefined) return cells;
    const fields = typeof record === 'string' ? { input: record } : record;
    if (!isObject(fields)) throw brokenRow('', at + 1, { en: 'it is not a JSON object', zh: '不是 JSON 对象' });
    for (const [name, value] of Object.entries(unfoldChat(unfoldTuning(fields)))) {
      if (!positions.has(name) && positions.set(name, positions.size).size > CORPUS_LIMITS.columns + 2)
        checkColumns([...positions.keys()]);
      cells[positions.get(name) ?? 0] = cellText(value);
    }
    return cells;
  });
  return { name: '', headings: [...positions.keys()], rows };
}

/** JSON or JSON Lines, whichever the content is. */
export function readJsonSheet(commented: string): Sheet {
  const text = withoutComments(commented);
  checkJsonSize(text);
  if (isJsonLines(text)) {
    const lines = text.split('\n', 2 * CORPUS_LIMITS.rows + 2);
    if (lines.length > 2 * CORPUS_LIMITS.rows + 1) throw tooManyRows();
    return sheetOf(lines.map((line, at) => (line.trim() ? parseLenientJson(line, at + 1) : undefined)));
  }
  const document = text.trim() ? parseLenientJson(text, 1) : [];
  return sheetOf(findList(document) ?? (isObject(document) ? outline(document, []) : [document]));
}
