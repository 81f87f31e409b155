import { readSheets } from '@/lib/adapters/files/read';
import { isBlankRow } from '@/lib/domain/corpus/sheet';
import { parseJson } from '@/lib/domain/json';
import { type DataNode, isDataFile, parseData, type SourceText, textFrom, trimmed } from '../../reading/data-node';
import type { FilePlace, Importer } from '../../reading/importer';
import { SourceFile } from '../../reading/upload';
import { writeJinja } from '../../templates/jinja';
import { splitIntoMessages, type TemplateMessage } from '../../templates/messages';
import { Writer } from '../../templates/writer';
import { textParts } from '../draft';
import { filesAt } from './references';

/** One template, or a list of messages. */
type PromptSource = { label?: string; place: FilePlace; config?: DataNode } & (
  | { text: SourceText }
  | { chat: DataNode }
);

/** As promptfoo tells a path from a prompt. */
const isPath = (text: string) =>
  !text.includes('\n') &&
  (/^(\w+:\/\/|exec:)/.test(text) || /^[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py)(:\w+)?$/.test(text));

const HISTORY = '_conversation';

const isChat = (value: unknown) => Array.isArray(value) && value.length > 0 && value.every((item) => item?.role);

const UNQUOTED =
  /"(?:[^"\\\n]|\\.)*"|\{\{([^{}|]*)\|\s*dump\s*\}\}|\{%-?\s*for \w+ in _conversation[^%]*%\}[^%]*%-?\s*endfor\s*-?%\}/g;

/** A chat file may be JSON only once it is filled in: it has `{{ x | dump }}` for a text, or loops over earlier turns. */
function asJson({ path, text }: SourceFile): SourceFile {
  const json = text.replace(UNQUOTED, (token, value?: string) => {
    if (token.startsWith('"')) return token;
    return value ? JSON.stringify(`{{${value}}}`) : `{"role": "${HISTORY}"},${token.replace(/./g, '')}`;
  });
  return new SourceFile(path, Buffer.from(json));
}

function inFile(file: SourceFile, field: DataNode): PromptSource[] {
  const plain = (text: string, line: number, label?: string): PromptSource => ({
    text: textFrom(file, text, line),
    place: { file: file.path, line },
    label,
  });
  if (file.extension === 'txt') {
    let line = 1;
    return file.text.split(/^[^\S\n]*---[^\S\n]*$/m).flatMap((text) => {
      const start = line;
      line += text.split('\n').length - 1;
      return text.trim() ? { ...plain(text, start), text: trimmed(textFrom(file, text, start)) } : [];
    });
  }
  if (file.extension === 'csv') {
    const rows = readSheets(file.path, file.bytes)[0]?.rows ?? [];
    const [prompt = -1, label = -1] = ['prompt', 'label'].map((name) => rows[0]?.indexOf(name));
    return rows.flatMap((cells, at) =>
      isBlankRow(cells) || (prompt >= 0 && !at)
        ? []
        : plain(prompt < 0 ? cells.join(',') : (cells[prompt] ?? ''), at + 1, cells[label]),
    );
  }
  if (!isDataFile(file)) return [plain(file.text, 1)];
  const data = parseData(file.extension === 'json' ? asJson(file) : file);
  const chats = file.extension === 'jsonl' && !isChat(data.value) ? data.items : [data];
  return chats.map((chat) =>
    isChat(chat.value)
      ? { chat, place: chat.place }
      : { text: field.holding(JSON.stringify(chat.value)).template, place: chat.place },
  );
}

/** The prompts that one entry of `prompts` stands for. */
export function promptSourcesOf(reading: Importer, entry: DataNode): PromptSource[] {
  const field = entry.text === undefined ? entry.get('raw', 'id') : entry;
  const text = field.text ?? '';
  const inline = parseJson(text);
  const sources: PromptSource[] = isPath(text)
    ? filesAt(reading, field).flatMap((file) => inFile(file, field))
    : [{ place: entry.place, ...(isChat(inline) ? { chat: field.holding(inline) } : { text: field.template }) }];
  const label = entry.get('label', 'display').text ?? (entry.get('raw').isSet ? entry.get('id').text : undefined);
  return sources.map((source) => ({ ...source, label: source.label ?? label, config: entry.get('config') }));
}

export function messagesIn(reading: Importer, source: PromptSource): TemplateMessage[] {
  const writer = new Writer(reading);
  const write = (text: SourceText) => writeJinja(writer, text, 'nunjucks', ({ arr }) => arr.value === HISTORY);
  if ('text' in source) write(source.text);
  else
    for (const message of source.chat.items) {
      const role = message.get('role').text ?? '';
      if (role === HISTORY) writer.history(message.place);
      else writer.role(role, message.place);
      for (const part of textParts(reading, message.get('content'))) write(part.template);
    }
  return splitIntoMessages(writer, 'user');
}
