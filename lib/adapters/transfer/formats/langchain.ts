import { guessColumn } from '@/lib/domain/corpus/headings';
import { type DataNode, isDataFile, parseData, type SourceText, textFrom } from '../reading/data-node';
import type { Format } from '../reading/imported';
import { addCorpus, cellOfValue, eachFile, ImportError, type Importer, missingFile } from '../reading/importer';
import { writeFString } from '../templates/f-string';
import { writeJinja } from '../templates/jinja';
import { renderNow, splitIntoMessages } from '../templates/messages';
import { writeMustache } from '../templates/mustache';
import { unsupported, Writer } from '../templates/writer';
import { addPrompt, claimId, type DraftPrompt, textParts } from './draft';
import { addModelSettings, jsonContract, leaveOut } from './settings';

/** A serialised object names its class, and a saved file its `_type`. */
const classOf = (node: DataNode) =>
  node.get('lc').isSet ? (node.get('id').items.at(-1)?.text ?? '') : (node.get('_type').text ?? 'prompt');
const fieldsOf = (node: DataNode) => (node.get('lc').isSet ? node.get('kwargs') : node);

/** LangSmith wraps a prompt in a commit. */
const unwrap = (data: DataNode) => (data.get('manifest').isSet ? data.get('manifest') : data);

const SPEAKERS = /^(System|Human|AI|Chat)Message(PromptTemplate)?$/;

/** Reads one prompt, and the chain around it if there is one. */
class Translation {
  readonly writer: Writer;
  readonly defaults = new Map<string, unknown>();
  /** LangChain refuses to fill an f-string that lacks a value. */
  readonly required = new Set<string>();

  constructor(
    private readonly reading: Importer,
    private readonly draft: DraftPrompt,
  ) {
    this.writer = new Writer(reading);
  }

  private open(path: DataNode) {
    const file = this.reading.upload.open(path.text ?? '', this.reading.file);
    if (!file) throw new ImportError(missingFile(path.text ?? ''), path.place);
    return file;
  }

  /** A key `x` may stand in a file of its own, named by `x_path`. */
  private text(fields: DataNode, key: string): SourceText {
    const path = fields.get(`${key}_path`);
    const file = path.isSet && this.open(path);
    return file ? textFrom(file, file.text) : fields.get(key).template;
  }

  private inner(fields: DataNode, ...keys: string[]): DataNode {
    const path = fields.get(`${keys[0]}_path`);
    return path.isSet ? parseData(this.open(path)) : fields.get(...keys);
  }

  private write(writer: Writer, source: SourceText, fields: DataNode) {
    const format = fields.get('template_format', 'templateFormat');
    if (format.text === 'mustache') return writeMustache(writer, source);
    if (format.text === 'jinja2') return writeJinja(writer, source, 'jinja2');
    if (format.isSet && format.text !== 'f-string') throw unsupported(`template_format: ${format.text}`, format.place);
    writeFString(writer, source);
    if (writer === this.writer) for (const name of writer.inputs) this.required.add(name);
  }

  /** The examples stay in the text, so that the model reads what it read before. */
  private fewShot(fields: DataNode) {
    const selector = fields.get('example_selector');
    if (selector.isSet) throw unsupported('example_selector', selector.place);
    const listed = fields.get('examples');
    const examples = (listed.text ? parseData(this.open(listed)) : listed).items;
    const example = fieldsOf(this.inner(fields, 'example_prompt'));
    const one = new Writer(this.reading);
    this.write(one, this.text(example, 'template'), example);
    const suffix = this.text(fields, 'suffix');
    const parts = [
      this.text(fields, 'prefix').text,
      ...examples.map(({ value }) => renderNow(one, value)),
      suffix.text,
    ];
    const text = parts.filter(Boolean).join(fields.get('example_separator').text ?? '\n\n');
    this.write(this.writer, { text, placeOf: () => suffix.placeOf(1) }, fields);

    const names = [...one.inputs];
    const input = Math.max(guessColumn(names, 'input'), 0);
    const usual = guessColumn(names, 'output', input);
    const output = usual < 0 ? names.findLastIndex((_, at) => at !== input) : usual;
    if (!examples.length || output < 0) return;
    const columnOf = (name: string) => (name === names[input] ? 'input' : name === names[output] ? 'output' : name);
    const rows = examples.map(({ entries }) =>
      Object.fromEntries(entries.map(([name, { value }]) => [columnOf(name), cellOfValue(value)])),
    );
    const id = addCorpus(this.reading, `${this.draft.id}-examples`, 'examples', rows);
    const message = {
      en: `The examples stay in the prompt's text, and are also the corpus "${id}". To edit them as a table, choose it under Examples and remove them from the text.`,
      zh: `示例仍保留在提示词正文中，同时另存为语料“${id}”。如需用表格维护，请在“示例”中选用该语料，并把它们从正文中删除。`,
    };
    this.reading.note('changed', message, listed.place);
  }

  private message(node: DataNode, speaker: string, isTemplate: boolean) {
    const fields = fieldsOf(node);
    this.writer.role(speaker === 'Chat' ? (fields.get('role').text ?? '') : speaker, node.place);
    if (isTemplate) for (const part of fields.get('prompt').items) this.read(part);
    else for (const { text = '' } of textParts(this.reading, fields.get('content'))) this.writer.text(text);
  }

  private model(node: DataNode) {
    const fields = fieldsOf(node);
    if (classOf(node) === 'RunnableBinding') {
      this.model(fields.get('bound'));
      return addModelSettings(this.reading, this.draft, fields.get('kwargs'));
    }
    const name = fields.get('model', 'model_name', 'modelName');
    const kind = classOf(node);
    const leftOut = { en: `The step ${kind} of the chain is left out.`, zh: `链中的步骤 ${kind} 未导入。` };
    if (!name.text) return this.reading.note('left_out', leftOut, node.place);
    this.draft.model = { name: name.text, place: name.place };
    addModelSettings(this.reading, this.draft, fields, '_type model model_name modelName');
  }

  read(node: DataNode) {
    const [kind, fields] = [classOf(node), fieldsOf(node)];
    if (node.get('lc').isSet && node.get('type').text !== 'constructor') throw unsupported(kind, node.place);
    for (const [name, value] of fields.get('partial_variables', 'partialVariables').entries) {
      if (value.get('lc').isSet) leaveOut(this.reading, value);
      else if (value.text !== undefined) this.defaults.set(name, value.value);
    }
    leaveOut(this.reading, fields.get('output_parser'));
    const [, speaker, isTemplate] = SPEAKERS.exec(kind) ?? [];
    if (speaker) this.message(node, speaker, !!isTemplate);
    else if (kind === 'MessagesPlaceholder') this.writer.history(node.place);
    else if (kind === 'ImagePromptTemplate' || kind === 'DictPromptTemplate') textParts(this.reading, node);
    else if (kind === 'prompt' || kind === 'PromptTemplate')
      this.write(this.writer, this.text(fields, 'template'), fields);
    else if (kind === 'few_shot' || kind === 'FewShotPromptTemplate') this.fewShot(fields);
    else if (kind === 'ChatPromptTemplate' || kind === 'StructuredPrompt') {
      for (const message of fields.get('messages', 'promptMessages').items) this.read(message);
      const schema = fields.get('schema_', 'schema');
      if (schema.isSet)
        this.draft.output_contract = jsonContract(schema.get('parameters').value ?? withoutStrict(schema));
    } else if (kind === 'RunnableSequence' || kind === 'PromptPlayground') {
      this.read(fields.get('first'));
      for (const step of [...fields.get('middle').items, ...fields.get('last').items]) this.model(step);
    } else if (kind === 'llm_chain' || kind === 'LLMChain') {
      this.read(this.inner(fields, 'prompt'));
      for (const model of fields.get('llm').items) this.model(model);
    } else throw unsupported(kind, node.place);
  }
}

/** LangSmith writes OpenAI's `strict` into the schema, where it is no keyword. */
const withoutStrict = ({ entries }: DataNode) =>
  Object.fromEntries(entries.flatMap(([key, { value }]) => (key === 'strict' ? [] : [[key, value]])));

function readPrompt(reading: Importer) {
  const { path, stem } = reading.file;
  const root = unwrap(parseData(reading.file));
  // LangChain's hub names every file "prompt", and its folder after the prompt.
  const id = claimId(reading, (stem === 'prompt' && path.split('/').at(-2)) || stem);
  const draft: DraftPrompt = {
    id,
    origin: `From LangChain: ${path}`,
    name: fieldsOf(root).get('name').text,
    messages: [],
  };
  const translation = new Translation(reading, draft);
  translation.read(root);
  const { writer, defaults, required } = translation;
  draft.messages = splitIntoMessages(writer, 'user');
  draft.tags = fieldsOf(root)
    .get('tags')
    .items.flatMap(({ text }) => text ?? []);
  const names = [...new Set([...required, ...defaults.keys()])];
  const properties = names.map((name) => [name, { default: defaults.get(name) }]);
  const needed = names.filter((name) => !defaults.has(name));
  if (names.length)
    draft.input_schema = { type: 'object', properties: Object.fromEntries(properties), required: needed };
  addPrompt(reading, draft);
}

export const langchain: Format = {
  recognises(file) {
    const data = isDataFile(file) && unwrap(parseData(file));
    if (!data) return false;
    return (
      data.get('lc', '_type').isSet ||
      (data.get('template', 'template_path').isSet && data.get('input_variables').isSet)
    );
  },
  read: eachFile(readPrompt),
};
