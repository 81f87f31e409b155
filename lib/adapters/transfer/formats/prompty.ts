import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';
import { type DataNode, type SourceText, splitFrontMatter } from '../reading/data-node';
import type { Format } from '../reading/imported';
import { eachFile, ImportError, type Importer } from '../reading/importer';
import { writeJinja } from '../templates/jinja';
import { splitIntoMessages } from '../templates/messages';
import { writeMustache } from '../templates/mustache';
import { splitAtRoleLines, writesHistory } from '../templates/role-lines';
import { member } from '../templates/value';
import { unsupported, Writer } from '../templates/writer';
import { addPrompt, claimId, type DraftPrompt } from './draft';
import { addModelSettings, addTool, leaveOut, leaveOutOthers } from './settings';

const TYPES = new Map(
  Object.entries({
    string: 'string',
    integer: 'integer',
    int: 'integer',
    float: 'number',
    number: 'number',
    boolean: 'boolean',
    bool: 'boolean',
    array: 'array',
    list: 'array',
    object: 'object',
  }),
);
const MEDIA = ['image', 'file', 'audio'];
const REFERENCE = /^\$\{\s*(env|file)\s*:/i;

/** The front matter without its references, which would read the server's environment and files. */
function withoutReferences(reading: Importer, field: DataNode): unknown {
  if (REFERENCE.test(field.text ?? '')) {
    // The part after a second colon is a default, and may be a secret.
    const shown = `${field.text?.split(/[:}]/, 2).join(':')}}`;
    const message = { en: `The reference ${shown} is not followed.`, zh: `不会读取引用 ${shown}。` };
    return reading.note('left_out', message, field.place);
  }
  if (Array.isArray(field.value)) return field.items.map((item) => withoutReferences(reading, item));
  if (!field.entries.length) return field.value;
  return Object.fromEntries(field.entries.map(([key, inner]) => [key, withoutReferences(reading, inner)]));
}

/** A list of properties with names, or a map from names to properties or to bare defaults. */
function propertiesOf(field: DataNode): [string, DataNode][] {
  if (field.get('properties').isSet && !kindOf(field.get('properties'))) return propertiesOf(field.get('properties'));
  if (Array.isArray(field.value)) return field.items.map((item) => [item.get('name').text ?? item.text ?? '', item]);
  const isProperty = (inner: DataNode) => !inner.isSet || inner.get('kind', 'type', 'default', 'description').isSet;
  return field.entries.map(([name, inner]) => [
    name,
    isProperty(inner) ? inner : inner.holding({ default: inner.value }),
  ]);
}

const kindOf = (property: DataNode) => property.get('kind', 'type').text;

function schemaOf(
  properties: [string, DataNode][],
  describe = (_: string, schema: SchemaObject) => schema,
): SchemaObject {
  const required = properties.filter(([, property]) => property.get('required').value === true).map(([name]) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(properties.map(([name, field]) => [name, describe(name, propertySchema(field))])),
    ...(required.length && { required }),
  };
}

function propertySchema(property: DataNode): SchemaObject {
  const [items, inner] = [property.get('items'), property.get('properties')];
  const example = property.get('example', 'sample');
  return {
    type: TYPES.get(kindOf(property) ?? ''),
    description: property.get('description').text,
    enum: property.get('enumValues', 'enum').value,
    default: property.get('default').value,
    examples: example.isSet ? [example.value] : undefined,
    ...(items.isSet && { items: propertySchema(items) }),
    ...(inner.isSet && schemaOf(propertiesOf(inner))),
  };
}

const SAMPLE = {
  en: 'The sample values are kept as examples. Unlike Prompty, Reins does not fill them in when a caller sends none.',
  zh: 'sample 中的值仅作为示例保留。与 Prompty 不同，调用方没有传值时，Reins 不会用它们代替。',
};

function inputSchema(reading: Importer, inputs: [string, DataNode][], sample: DataNode) {
  const declared = new Map(inputs.filter(([, input]) => kindOf(input) !== 'thread'));
  for (const [name, input] of declared) {
    const message = {
      en: `The input "${name}" is now text. Callers send images and files in their own messages.`,
      zh: `输入“${name}”现在只是文字。图片和文件由调用方在自己的消息中发送。`,
    };
    if (MEDIA.includes(kindOf(input) ?? '')) reading.note('left_out', message, input.place);
  }
  for (const [name, field] of sample.entries) if (!declared.has(name)) declared.set(name, field.holding({}));
  if (sample.entries.length) reading.note('changed', SAMPLE, sample.place);
  else leaveOut(reading, sample);
  if (!declared.size) return;
  return schemaOf([...declared], (name, { type, ...schema }) => {
    const examples = sample.get(name).isSet ? [sample.get(name).value] : (schema.examples as unknown[] | undefined);
    // Prompty checks no types, and files often call a list an object. Reins does check, so a doubtful type goes.
    const shown = schema.default ?? examples?.[0];
    const actual = Array.isArray(shown) ? 'array' : typeof shown;
    const isSure = type !== 'object' && (shown === undefined || actual === (type === 'integer' ? 'number' : type));
    return { type: isSure ? type : undefined, ...schema, examples };
  });
}

function readModel(reading: Importer, draft: DraftPrompt, model: DataNode) {
  const api = model.get('apiType', 'api');
  if (api.text && !['chat', 'responses', 'agent'].includes(api.text))
    throw new ImportError(
      {
        en: `Reins serves chat prompts, and this one is for "${api.text}".`,
        zh: `Reins 只支持对话提示词，而这个用于“${api.text}”。`,
      },
      api.place,
    );
  const configuration = model.get('configuration');
  const name = model.text ?? model.get('id').text ?? configuration.get('azure_deployment', 'name', 'model').text;
  const provider = (model.get('provider').text ?? configuration.get('type').text)?.replace('azure_openai', 'azure');
  draft.model = { name: name && provider ? `${provider}/${name}` : name, place: model.place };
  const options = model.get('options', 'parameters');
  addModelSettings(reading, draft, options, 'additionalProperties');
  addModelSettings(reading, draft, options.get('additionalProperties'));
  const connection = model.get('connection', 'configuration');
  const message = {
    en: 'The connection is left out. Addresses and keys belong to a provider, under Settings.',
    zh: '连接信息未导入。地址和密钥请在“设置 → 模型服务”中配置。',
  };
  if (connection.isSet) reading.note('left_out', message, connection.place);
  leaveOutOthers(reading, model, 'api apiType id provider configuration connection options parameters');
}

function readMessages(reading: Importer, template: DataNode, body: SourceText, inputs: [string, DataNode][]) {
  const format = template.get('format', 'type');
  const language = template.text ?? format.text ?? format.get('kind').text ?? 'jinja2';
  const writer = new Writer(reading);
  const threads = inputs.filter(([, input]) => kindOf(input) === 'thread');
  const isThread = (name: unknown) => threads.some(([thread]) => thread === name);
  if (language === 'mustache') writeMustache(writer, body);
  else if (/^(jinja2?|nunjucks)$/.test(language))
    writeJinja(writer, body, 'jinja2', (loop) => isThread(loop.arr.value) || writesHistory(loop));
  else throw unsupported(`template: ${language}`, template.place);
  writer.pieces = writer.pieces.map((piece) => {
    const [, thread] =
      threads.find(([name]) => 'code' in piece && piece.code === `{{ ${member(writer.input, name).code} }}`) ?? [];
    return thread ? { kind: 'history', place: thread.place, depth: piece.depth } : piece;
  });
  splitAtRoleLines(writer);
  return splitIntoMessages(writer, 'system');
}

function readPrompt(reading: Importer) {
  const { front: written, body } = splitFrontMatter(reading.file);
  const id = claimId(reading, reading.file.stem);
  const front = written.holding(withoutReferences(reading, written));
  const inputs = propertiesOf(front.get('inputs', 'inputSchema'));
  const metadata = front.get('metadata');
  const authors = [front, metadata].flatMap((owner) => owner.get('authors').items.flatMap(({ text }) => text ?? []));
  const draft: DraftPrompt = {
    id,
    origin: `From Prompty: ${reading.file.path}${authors.length ? `, by ${authors.join(', ')}` : ''}`,
    name: front.get('displayName', 'name').text,
    description: front.get('description').text,
    version: front.get('version').text ?? metadata.get('version').text,
    tags: [front, metadata].flatMap((owner) => owner.get('tags').items.flatMap(({ text }) => text ?? [])),
    messages: readMessages(reading, front.get('template'), body, inputs),
    input_schema: inputSchema(reading, inputs, front.get('sample')),
  };
  readModel(reading, draft, front.get('model'));
  for (const [name, tool] of propertiesOf(front.get('tools'))) {
    const isFunction = (kindOf(tool) ?? 'function') === 'function';
    const parameters = schemaOf(propertiesOf(tool.get('parameters')));
    addTool(reading, draft, tool.holding(isFunction ? { ...(tool.value as object), name } : name), parameters);
    leaveOut(reading, tool.get('bindings'));
  }
  // The first layout only describes its outputs. The second asks the model for them as JSON.
  const outputs = front.get('outputs', 'outputSchema');
  const described = propertiesOf(outputs);
  if (described.some(([, output]) => output.get('kind').isSet)) draft.output_contract = { schema: schemaOf(described) };
  else leaveOut(reading, outputs);
  const read = 'name displayName description version authors tags metadata model template sample tools';
  leaveOutOthers(reading, front, `${read} inputs inputSchema outputs outputSchema $schema kind`);
  leaveOutOthers(reading, metadata, 'authors tags version');
  addPrompt(reading, draft);
}

export const prompty: Format = { recognises: ({ extension }) => extension === 'prompty', read: eachFile(readPrompt) };
