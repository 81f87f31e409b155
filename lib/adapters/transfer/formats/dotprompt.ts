import { isObject } from '@/lib/domain/json';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';
import { type DataNode, splitFrontMatter, textFrom, trimmed } from '../reading/data-node';
import { type Format, type Imported, mergeContents } from '../reading/imported';
import { type Importer, readImportedFile } from '../reading/importer';
import type { SourceFile, Upload } from '../reading/upload';
import { type Partials, writeHandlebars } from '../templates/handlebars';
import { liquidOf, splitIntoMessages } from '../templates/messages';
import { Writer } from '../templates/writer';
import { addPrompt, claimId, type DraftPrompt } from './draft';
import { readPicoschema } from './picoschema';
import { addModelSettings, addTool, jsonContract, leaveOut, leaveOutOthers } from './settings';

/** Adds the defaults. A template that reads what the schema does not list must be able to get it. */
function inputSchema(declared: SchemaObject | undefined, defaults: DataNode, read: Set<string>) {
  if (!declared && !defaults.entries.length) return;
  const { additionalProperties, ...schema } = declared ?? { type: 'object' };
  const properties = new Map(Object.entries(isObject(schema.properties) ? schema.properties : {}));
  for (const [name, { value }] of defaults.entries)
    properties.set(name, { ...(properties.get(name) as SchemaObject | undefined), default: value });
  const readsOthers = additionalProperties === false && [...read].some((name) => !properties.has(name));
  return { ...schema, properties: Object.fromEntries(properties), ...(!readsOthers && { additionalProperties }) };
}

function readPrompt(reading: Importer, partials: Partials) {
  const { front, body, hasFront } = splitFrontMatter(reading.file);
  const [input, output, variant] = [front.get('input'), front.get('output'), front.get('variant').text];
  const id = claimId(reading, reading.file.stem);
  const declared = readPicoschema(reading, input.get('schema'));
  const writer = new Writer(reading, declared);
  writeHandlebars(writer, hasFront ? trimmed(body) : body, partials);
  const draft: DraftPrompt = {
    id,
    origin: `From Dotprompt: ${reading.file.path}`,
    name: front.get('name').text,
    description: front.get('description').text,
    version: front.get('version').text,
    tags: variant ? [variant] : [],
    model: { name: front.get('model').text, place: front.get('model').place },
    messages: splitIntoMessages(writer, 'user'),
    input_schema: inputSchema(declared, input.get('default'), writer.inputs),
  };
  addModelSettings(reading, draft, front.get('config'));
  const [format, schema] = [output.get('format'), readPicoschema(reading, output.get('schema'))];
  if (format.text === 'json' || (schema && !format.isSet)) draft.output_contract = jsonContract(schema);
  else if (schema) leaveOut(reading, output);
  else if (format.text !== 'text') leaveOut(reading, format);
  for (const tool of [...front.get('toolDefs').items, ...front.get('tools').items])
    addTool(reading, draft, tool, readPicoschema(reading, tool.get('inputSchema')));
  leaveOutOthers(reading, front, 'name description version variant model config input output tools toolDefs');
  leaveOutOthers(reading, input, 'schema default');
  leaveOutOthers(reading, output, 'schema format');
  addPrompt(reading, draft);
}

const COPIED = {
  en: 'This partial takes arguments, holds roles or stands in a loop, so its text is copied into the prompts that use it.',
  zh: '这个片段带有参数、含有角色标记或位于循环中，因此它的内容已直接写入使用它的提示词。',
};

/** A file `_name.prompt` is a partial. It becomes a fragment wherever a fragment renders the same. */
function read(files: SourceFile[], upload: Upload): Imported {
  const parts = files.filter(({ stem }) => stem.startsWith('_'));
  const fragments = new Map<SourceFile, Imported | undefined>();
  const copied = new Set<SourceFile>();

  function fragmentOf(file: SourceFile) {
    if (fragments.has(file)) return fragments.get(file);
    // While it is being read, a use of itself finds no fragment, is copied in, and is refused there.
    fragments.set(file, undefined);
    const found = readImportedFile(file, upload, (reading) => {
      const writer = new Writer(reading);
      writeHandlebars(writer, textFrom(file, file.text), partialsFor(file));
      const hasRoles = writer.pieces.some(({ kind }) => kind === 'role' || kind === 'history');
      if (hasRoles) return reading.note('changed', COPIED);
      const messages = [{ role: 'system', content: liquidOf(writer.pieces) } as const];
      const id = claimId(reading, file.stem.slice(1));
      addPrompt(reading, { id, origin: `From Dotprompt: ${file.path}`, messages }, {}, true);
    });
    fragments.set(file, found);
    return found;
  }

  const partialsFor =
    (user: SourceFile): Partials =>
    (name, isPlainUse) => {
      const named = parts.filter(({ stem }) => stem === `_${name.split('/').at(-1)}`);
      const beside = named.length > 1 ? upload.open(name.replace(/[^/]*$/, '_$&.prompt'), user) : undefined;
      const file = beside ?? named[0];
      if (!file) return;
      const fragment = isPlainUse ? fragmentOf(file)?.prompts[0]?.id : undefined;
      if (!fragment) copied.add(file);
      return { source: textFrom(file, file.text), fragment };
    };

  const prompts = files
    .filter((file) => !parts.includes(file))
    .map((file) => readImportedFile(file, upload, (reading) => readPrompt(reading, partialsFor(file))));
  const onlyCopied = (file: SourceFile) => copied.has(file) && !fragments.get(file)?.prompts.length;
  const others = parts.flatMap((file) =>
    onlyCopied(file)
      ? readImportedFile(file, upload, (reading) => reading.note('changed', COPIED))
      : (fragmentOf(file) ?? []),
  );
  return mergeContents([...others, ...prompts]);
}

export const dotprompt: Format = { recognises: ({ extension }) => extension === 'prompt', read };
