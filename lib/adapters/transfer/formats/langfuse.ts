import { placeholderTag, TEXT_TAG } from '@/lib/domain/prompt/langfuse-tags';
import { type DataNode, isDataFile, parseData, type SourceText } from '../reading/data-node';
import { type Format, type Imported, mergeContents } from '../reading/imported';
import { ImportError, Importer, readImportedFile } from '../reading/importer';
import type { SourceFile, Upload } from '../reading/upload';
import { splitIntoMessages } from '../templates/messages';
import { writeMustache } from '../templates/mustache';
import { Writer } from '../templates/writer';
import { type DraftPrompt, promptFileOf, textParts } from './draft';
import { addModelSettings } from './settings';

type Version = { file: SourceFile; field: DataNode; name: string; number: number; labels: string[] };
/** The id of the fragment that a reference means. */
type Resolve = (reference: URLSearchParams, reading: Importer, field: DataNode) => string;

const REFERENCE = /@@@langfusePrompt:(.*?)@@@/;

const textsOf = (list: DataNode) => list.items.flatMap(({ text }) => text ?? []);

function recordsOf(file: SourceFile): DataNode[] {
  const data = parseData(file);
  return data.get('name').isSet || Array.isArray(data.value) ? data.items : data.get('data', 'prompts').items;
}

const isVersion = (record: DataNode) =>
  record.get('name').isSet &&
  (Array.isArray(record.get('versions').value) ||
    (record.get('prompt').isSet &&
      (/^(text|chat)$/.test(record.get('type').text ?? '') ||
        Array.isArray(record.get('labels').value) ||
        Array.isArray(record.get('prompt').value) ||
        typeof record.get('version').value === 'number')));

/** Its JS SDK renders Mustache, and its Python SDK replaces plain names only. Braces that fit neither are text. */
function writeText(writer: Writer, source: SourceText, field: DataNode, resolve: Resolve) {
  const keep = (line: number) => {
    const message = {
      en: 'Braces that hold no variable stay as text, as in the Python SDK. Logic that your own code rendered must be rewritten in Liquid.',
      zh: '不是变量的花括号内容按原文保留（与 Python SDK 一致）。原先由你们自己的代码渲染的逻辑，需要改写成 Liquid。',
    };
    writer.reading.note('changed', message, source.placeOf(line));
    return true;
  };
  function text(whole: string) {
    for (const [at, part] of whole.split(REFERENCE).entries()) {
      const pairs = part.split('|').map((pair) => pair.split(/=(.*)/s, 2));
      if (at % 2)
        writer.include(resolve(new URLSearchParams(pairs.filter((pair) => pair.length === 2)), writer.reading, field));
      else writer.text(part);
    }
  }
  const isName = (name: string) => /^[\p{L}\p{N}_. -]+$/u.test(name);
  if (/\{%-?\s*(if|for)\b/.test(source.text)) keep(1);
  const [start, depth] = [writer.pieces.length, writer.depth];
  try {
    writeMustache(writer, source, { text, isText: (name, line) => !isName(name) && keep(line) });
  } catch (error) {
    if (!(error instanceof ImportError) || !error.place.file) throw error;
    [writer.pieces.length, writer.depth] = [start, depth];
    keep(1);
    for (const [at, part] of source.text.split(/\{\{\s*([\p{L}_][\p{L}\p{N}_]*)\s*\}\}/u).entries())
      if (at % 2) writer.output(writer.member(writer.input, part));
      else text(part);
  }
}

function draftOf(
  reading: Importer,
  id: string,
  { field, name, number, labels }: Version,
  resolve: Resolve,
): DraftPrompt {
  const [prompt, config] = [field.get('prompt'), field.get('config')];
  const isText = prompt.text !== undefined;
  const writer = new Writer(reading);
  const placeholders: string[] = [];
  for (const [at, message] of prompt.items.entries()) {
    if (message.get('type').text === 'placeholder') {
      writer.history(message.place);
      placeholders.push(placeholderTag(at - placeholders.length, message.get('name').text ?? 'history'));
      continue;
    }
    if (!isText) writer.role(message.get('role').text ?? '', message.place);
    for (const part of textParts(reading, isText ? message : message.get('content')))
      writeText(writer, part.template, part, resolve);
  }
  const model = config.get('model', 'model_name', 'modelName');
  const provider = model.text && !model.text.includes('/') && config.get('provider').text?.toLowerCase();
  const made = [field.get('createdAt').text?.slice(0, 10), field.get('createdBy').text, ...labels].filter(Boolean);
  const draft: DraftPrompt = {
    id,
    origin: `From Langfuse: ${name}, version ${number}${made.length ? ` (${made.join(', ')})` : ''}`,
    tags: [...textsOf(field.get('tags')), ...(isText ? [TEXT_TAG] : placeholders)],
    model: { name: provider ? `${provider}/${model.text}` : model.text, place: model.place },
    messages: splitIntoMessages(writer, 'system'),
  };
  addModelSettings(reading, draft, config, model.text ? 'model model_name modelName provider' : '');
  return draft;
}

/** The version that Langfuse serves unless it is asked for another, and so the one that a release here takes. */
const currentOf = (versions: Version[]) =>
  versions.findLast(({ labels }) => labels.includes('production')) ?? (versions.at(-1) as Version);

function reportLabels(reading: Importer, versions: Version[]) {
  const labels = versions.flatMap(({ labels: own, number }) =>
    own.filter((label) => label !== 'latest').map((label) => `${label} → v${number}`),
  );
  if (!labels.length) return;
  const current = currentOf(versions);
  const message = {
    en: `Labels release nothing here (${labels.join(', ')}). A release will take v${current.number}, and the other versions are in the history.`,
    zh: `标签不会触发发布（${labels.join('，')}）。发布时将使用 v${current.number}，其他版本保存在历史中。`,
  };
  reading.note('left_out', message, current.field.place);
}

const NO_SUBSTITUTE = {
  en: 'The version labelled production cannot be imported, so none is: a release would take another in its place.',
  zh: '带 production 标签的版本无法导入，因此其他版本也未导入，以免发布时误用其他版本。',
};

const LIST_ONLY = {
  en: "This is Langfuse's list of prompts, which holds no text. Use the export on its Prompts page, or import from its server with the CLI.",
  zh: '这是 Langfuse 的提示词列表，其中没有正文。请使用其 Prompts 页面的导出功能，或用命令行直接从服务器导入。',
};

/** Versions by name, the oldest first. They may be spread over files, as the API gives them one at a time. */
function gather(files: SourceFile[], upload: Upload) {
  const histories = new Map<string, Map<number, Version>>();
  const faults = files.map((file) =>
    readImportedFile(file, upload, (reading) => {
      const records = recordsOf(file);
      const faulty = records.find((record) => !record.get('name').text || !record.get('prompt').isSet);
      const unnamed = {
        en: 'A Langfuse prompt has a "name" and a "prompt".',
        zh: 'Langfuse 提示词必须有 name 和 prompt。',
      };
      if (faulty || !records.length)
        throw new ImportError(faulty?.get('versions').isSet ? LIST_ONLY : unnamed, faulty?.place);
      for (const field of records) {
        const name = field.get('name').text ?? '';
        const history = histories.get(name) ?? new Map<number, Version>();
        const number = Number(field.get('version').text) || history.size + 1;
        const twin = history.get(number)?.field.get('prompt');
        const twice = {
          en: `Version ${number} of "${name}" is in the upload twice, with different text. The first is kept.`,
          zh: `“${name}”的版本 ${number} 出现了两次且内容不同，只保留第一个。`,
        };
        if (twin && JSON.stringify(twin.value) !== JSON.stringify(field.get('prompt').value))
          reading.note('refused', twice, field.place);
        else
          histories.set(name, history.set(number, { file, field, name, number, labels: textsOf(field.get('labels')) }));
      }
    }),
  );
  const sorted = [...histories].map(([name, history]) => {
    const versions = [...history.values()].sort((a, b) => a.number - b.number);
    return [name, { id: upload.newId('prompt', name), versions }] as const;
  });
  return { histories: new Map(sorted), faults };
}

function read(files: SourceFile[], upload: Upload): Imported {
  const { histories, faults } = gather(files, upload);
  const pinned = new Map<Version, string>();

  /** A label on the current version follows that prompt. Any other version becomes a fragment of its own. */
  const resolve: Resolve = (reference, reading, field) => {
    const [name, label] = [reference.get('name') ?? '', reference.get('label')];
    const history = histories.get(name);
    const target = history?.versions.findLast(({ number, labels }) =>
      label ? label === 'latest' || labels.includes(label) : number === Number(reference.get('version')),
    );
    if (!history || !target) {
      const which = label ?? `v${reference.get('version')}`;
      const message = {
        en: `It includes "${name}" (${which}), which is not in the upload. A release will take the latest "${name}" in this project.`,
        zh: `它引用的“${name}”（${which}）不在本次上传中。发布时将使用本项目中最新的“${name}”。`,
      };
      reading.note('changed', message, field.place);
      return history?.id ?? name;
    }
    if (label && target === currentOf(history.versions)) return history.id;
    const id = pinned.get(target) ?? upload.newId('prompt', `${name}@v${target.number}`);
    pinned.set(target, id);
    return id;
  };

  function save(id: string, versions: Version[], isFragment: boolean): Imported {
    const reading = new Importer((versions.at(-1) as Version).file, upload, id);
    const carried = versions.flatMap((version) => {
      const { field, number } = version;
      const source = reading.part(id, (part) => promptFileOf(part, draftOf(part, id, version, resolve)), field);
      const refusal = source ? undefined : reading.found.notes.at(-1);
      if (refusal)
        refusal.message = {
          en: `Version ${number}: ${refusal.message.en}`,
          zh: `版本 ${number}：${refusal.message.zh}`,
        };
      const message = field.get('commitMessage').text?.replaceAll('\0', '').toWellFormed();
      return source ? { version, source, note: message || `Langfuse v${number}` } : [];
    });
    const current = currentOf(versions);
    const head = carried.find(({ version }) => version === current);
    const isRefused = !head && current.labels.includes('production');
    if (head && head !== carried.at(-1)) carried.push({ ...head, note: `Langfuse v${current.number} (production)` });
    const revisions = isRefused ? [] : carried.map(({ source, note }) => ({ source, note }));
    if (isRefused) reading.note('refused', NO_SUBSTITUTE, current.field.place);
    else if (!isFragment) reportLabels(reading, versions);
    // What holds for many versions is said once, at the latest.
    const notes = new Map(reading.found.notes.map((note) => [note.message.en, note]));
    const prompts = revisions.length ? [{ file: reading.file.path, id, revisions, isFragment }] : [];
    return { prompts, corpora: [], notes: [...notes.values()] };
  }

  const prompts = [...histories.values()].map(({ id, versions }) => save(id, versions, false));
  const fragments: Imported[] = [];
  // A fragment may pin another, which joins the map while it is walked.
  for (const [version, id] of pinned) fragments.push(save(id, [version], true));
  return mergeContents([...faults, ...fragments, ...prompts]);
}

export const langfuse: Format = { recognises: (file) => isDataFile(file) && recordsOf(file).some(isVersion), read };
