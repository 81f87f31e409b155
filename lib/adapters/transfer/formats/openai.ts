import { CORPUS_LIMITS, cellFault } from '@/lib/domain/corpus/limits';
import { type Cells, type History, historyCell } from '@/lib/domain/corpus/row';
import type { Wording } from '@/lib/domain/wording';
import { type DataNode, isDataFile, parseData } from '../reading/data-node';
import type { Format } from '../reading/imported';
import { addCorpus, eachFile, ImportError, type Importer } from '../reading/importer';

const REASONS = {
  weight: { en: 'Replies with weight 0 are not examples', zh: 'weight 为 0 的回复不作为示例' },
  tool: { en: 'Tool calls and their results are left out', zh: '工具调用及其结果未导入' },
  part: { en: 'Images and other parts that are not text are left out', zh: '图片等不是文字的内容未导入' },
  unpaired: { en: 'Messages without a question or without a reply are left out', zh: '缺少提问或缺少回复的消息未导入' },
  long: {
    en: 'Replies are left out where they, or the turns before them, do not fit a cell',
    zh: '回复或之前的对话过长、放不进单元格的行未导入',
  },
  rejected: { en: 'Replies that were not preferred are left out', zh: '未被选中的回复未导入' },
};
const LINES_NAMED = 20;

type Skip = (reason: Wording) => void;

function turnsOf(record: DataNode, skip: Skip): DataNode[] {
  if (record.get('completion').isSet) {
    const turn = (role: string, key: string) => record.holding({ role, content: record.get(key).value });
    return [turn('user', 'prompt'), turn('assistant', 'completion')];
  }
  if (!record.get('preferred_output').isSet) return record.get('messages').items;
  if (record.get('non_preferred_output').isSet) skip(REASONS.rejected);
  return [...record.get('input').get('messages').items, ...record.get('preferred_output').items];
}

/** One row for each reply, with the question before it and the turns before that. */
function rowsOf(turns: DataNode[], skip: Skip): Cells[] {
  const [rows, system, history] = [[] as Cells[], [] as string[], [] as History];
  let [answered, earlier] = [0, ''];
  for (const turn of turns) {
    const role = turn.get('role').text?.trim().toLowerCase();
    const parts = turn.get('content').items.map((part) => part.text ?? part.get('text').text);
    const content = parts.filter(Boolean).join('\n');
    if (parts.includes(undefined)) skip(REASONS.part);
    const isResult = role === 'tool' || role === 'function';
    if (isResult || turn.get('tool_calls', 'function_call', 'actions').items.length) skip(REASONS.tool);
    if (!content || isResult) continue;
    if (role === 'system' || role === 'developer') system.push(content);
    else if (role === 'user') history.push({ role, content });
    else if (role === 'assistant') {
      const input = history
        .slice(answered)
        .map((question) => question.content)
        .join('\n');
      // What is too long stays so, and is not written out again for every later reply.
      if (earlier.length <= CORPUS_LIMITS.cell) earlier = historyCell(history.slice(0, answered));
      const row = { input, output: content, system: system.join('\n'), history: earlier };
      if (turn.get('weight').value === 0) skip(REASONS.weight);
      else if (!input) skip(REASONS.unpaired);
      else if (cellFault(row)) skip(REASONS.long);
      else rows.push(row);
      answered = history.push({ role, content });
    } else skip({ en: `Messages by "${role}" are left out`, zh: `角色为“${role}”的消息未导入` });
  }
  if (answered < history.length || !history.length) skip(REASONS.unpaired);
  return rows;
}

const READ = ['messages', 'prompt', 'completion', 'input', 'preferred_output', 'non_preferred_output'];
const otherKey = (key: string) => ({ en: `"${key}" is left out`, zh: `“${key}”未导入` });

function readConversations(reading: Importer) {
  const skipped = new Map<string, { reason: Wording; records: DataNode[] }>();
  const rows = parseData(reading.file).items.flatMap((record) => {
    function skip(reason: Wording) {
      if (!skipped.get(reason.en)?.records.push(record)) skipped.set(reason.en, { reason, records: [record] });
    }
    for (const [key] of record.entries) if (!READ.includes(key)) skip(otherKey(key));
    return rowsOf(turnsOf(record, skip), skip);
  });
  if (!rows.length)
    throw new ImportError({
      en: 'No line holds a user message with a reply to it.',
      zh: '没有任何一行同时包含用户消息和对应的回复。',
    });
  reading.id = addCorpus(reading, reading.file.stem, 'examples', rows);
  for (const { reason, records } of skipped.values()) {
    const distinct = [...new Set(records)];
    const lines = distinct.slice(0, LINES_NAMED).map(({ place }) => place.line);
    const list = lines.join(', ') + (distinct.length > LINES_NAMED ? ', …' : '');
    const message = {
      en: `${reason.en}: ${records.length} in all, on ${distinct.length > 1 ? 'lines' : 'line'} ${list}.`,
      zh: `${reason.zh}：共 ${records.length} 处，位于第 ${list} 行。`,
    };
    reading.note('left_out', message, records[0]?.place);
  }
}

const isConversation = (record: DataNode) =>
  record.get('messages').items.some((message) => message.get('role').isSet) ||
  record.get('preferred_output').isSet ||
  (record.get('prompt').isSet && record.get('completion').isSet);

export const openai: Format = {
  recognises: (file) =>
    isDataFile(file) && !file.extension.startsWith('y') && parseData(file).items.some(isConversation),
  read: eachFile(readConversations),
};
