import { Document } from 'yaml';
import { Problem } from '@/lib/domain/problem';
import { compilePrompt } from '@/lib/domain/prompt/compile';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';
import { ModelName } from '@/lib/domain/prompt/sections/model';
import type { DataNode } from '../reading/data-node';
import { type FilePlace, ImportError, type Importer } from '../reading/importer';
import type { TemplateMessage } from '../templates/messages';

/** A prompt as another tool had it, in our terms. */
export type DraftPrompt = {
  id: string;
  /** The comment at the top of the file. */
  origin: string;
  name?: string;
  description?: string;
  version?: string;
  tags?: string[];
  /** `provider/model`, or the model alone. */
  model?: { name: string | undefined; place: FilePlace };
  settings?: SchemaObject;
  parameters?: SchemaObject;
  messages: TemplateMessage[];
  input_schema?: SchemaObject;
  output_contract?: SchemaObject;
  actions?: SchemaObject[];
  cases?: string;
};

const MAKERS: [RegExp, string][] = [
  [/^(gpt-|o\d|chatgpt)/, 'openai'],
  [/^claude/, 'anthropic'],
  [/^deepseek/, 'deepseek'],
];

function modelOf(reading: Importer, { model: named }: DraftPrompt): string {
  const { model, providers } = reading.upload.models;
  if (!named?.name) return model;
  const { name, place } = named;
  const whole = name.includes('/') ? name : `${MAKERS.find(([start]) => start.test(name))?.[1]}/${name}`;
  if (providers.includes(whole.split('/')[0] ?? '') && ModelName.safeParse(whole).success) return whole;
  if (model.endsWith(`/${name.split('/').at(-1)}`)) return model;
  const message = {
    en: `No provider is set up for the model "${name}", so the prompt uses ${model}.`,
    zh: `尚未配置模型“${name}”的模型服务，提示词将改用 ${model}。`,
  };
  reading.note('changed', message, place);
  return model;
}

/** The part to leave out for a fault at this path: one setting, tool or tag, or else the whole section. */
const partAt = (path = '') =>
  /^(model)\.(\w+)|^(actions|tags)\[(\d+)\]|^(\w+)/.exec(path)?.slice(1).filter(Boolean) ?? [];

/** The prompt file. A setting that Reins would not accept is left out and listed; a faulty message refuses it all. */
export function promptFileOf(reading: Importer, draft: DraftPrompt, place: FilePlace = {}): string {
  const { id, origin, name, description, version, tags, settings, parameters, messages, model: _, ...sections } = draft;
  if (!messages.length) throw new ImportError({ en: 'The prompt has no text.', zh: '提示词没有内容。' }, place);
  const model = { use: modelOf(reading, draft), ...settings, parameters };
  const about = { id, name: name === id ? undefined : name, description, version };
  const file = new Document(
    { ...about, tags: tags?.length ? [...new Set(tags)] : undefined, model, messages, ...sections },
    { aliasDuplicateObjects: false },
  );
  file.commentBefore = ` ${origin.replace(/[\s\p{Cc}]+/gu, ' ').toWellFormed()}`;
  // YAML's blocks cannot hold every run of blanks. Quotes can.
  let blockQuote: 'literal' | false = 'literal';
  for (;;) {
    const source = file.toString({
      lineWidth: 0,
      blockQuote,
      doubleQuotedAsJSON: true,
      singleQuote: blockQuote ? null : false,
    });
    try {
      const written = compilePrompt(source).prompt.messages;
      if (!blockQuote || written.every(({ content }, at) => content.source === messages[at]?.content)) return source;
      blockQuote = false;
    } catch (error) {
      const fault = error instanceof Problem && error.details.errors?.[0];
      if (!fault) throw error;
      const path = partAt(fault.path);
      if (!path.length && blockQuote) blockQuote = false;
      else if (!path.length || path[0] === 'messages' || !file.deleteIn(path))
        throw new ImportError(fault.message, place);
      else {
        const { en, zh } = fault.message;
        const part = path.join('.');
        reading.note('left_out', { en: `"${part}" is left out. ${en}`, zh: `“${part}”未导入。${zh}` }, place);
      }
    }
  }
}

export function addPrompt(reading: Importer, draft: DraftPrompt, place?: FilePlace, isFragment?: boolean) {
  const revisions = [{ source: promptFileOf(reading, draft, place) }];
  reading.found.prompts.push({ file: reading.file.path, id: draft.id, revisions, isFragment });
}

/** An id that is easy to type, from a title in any script. */
export const slugOf = (title: string) =>
  title
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}_+]+/gu, '-')
    .replace(/^-|-$/g, '');

/** Gives the prompt that is being read its id, and says so if that is not the one that it asked for. */
export function claimId(reading: Importer, wanted: string, place?: FilePlace): string {
  const id = reading.upload.newId('prompt', wanted);
  reading.id = id;
  const message = {
    en: `Its id is "${id}", because "${wanted}" is taken by another prompt in the upload, or is no valid id.`,
    zh: `ID 改为“${id}”：“${wanted}”与本次导入的另一个提示词重名，或不是有效的 ID。`,
  };
  if (id !== wanted) reading.note('changed', message, place);
  return id;
}

const NOT_TEXT = {
  en: 'A part of this message is not text, and is left out. Callers send images and files in their own messages.',
  zh: '这条消息中不是文字的部分未导入。图片和文件由调用方在自己的消息中发送。',
};

/** A message's content is a text, or a list of parts. */
export function textParts(reading: Importer, content: DataNode): DataNode[] {
  return content.items.flatMap((part) => {
    const text = part.text === undefined ? part.get('text') : part;
    if (text.text !== undefined) return text;
    reading.note('left_out', NOT_TEXT, part.place);
    return [];
  });
}
