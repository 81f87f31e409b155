import { type Document, isScalar, LineCounter, parseDocument } from 'yaml';
import { isObject } from '@/lib/domain/json';
import { SourceError } from '@/lib/domain/prompt/languages/source-error';
import { orderedKeys } from '@/lib/domain/prompt/property-order';
import { nodeAt, parseYaml, positionOf } from '@/lib/domain/prompt/yaml-file';
import { yamlToJson } from '@/lib/domain/prompt/yaml-value';
import { checkJsonSize, isJsonLines, parseLenientJson, withoutComments } from '../../files/json-text';
import { stripCodeFence } from '../../files/read';
import { type FilePlace, ImportError } from './importer';
import type { SourceFile } from './upload';

type Path = (string | number)[];
/** `inner` is a line of the text at that path. */
type Locate = (path: Path, inner?: number) => FilePlace;

/** A template, and where in its file each of its lines stands. */
export type SourceText = { text: string; placeOf(line: number, column?: number): FilePlace };

export const textFrom = (file: SourceFile, text: string, firstLine = 1): SourceText => ({
  text,
  placeOf: (line, column) => ({ file: file.path, line: firstLine + line - 1, column }),
});

/** A value in a YAML or JSON file that knows its place. Asking for what is not there gives an empty field. */
export class DataNode {
  constructor(
    readonly value: unknown,
    private readonly locate: Locate,
    readonly path: Path = [],
  ) {}

  /** The first of these keys that is set. */
  get(...keys: string[]): DataNode {
    const record = isObject(this.value) ? this.value : {};
    const key = keys.find((name) => Object.hasOwn(record, name) && record[name] !== null);
    return new DataNode(key === undefined ? undefined : record[key], this.locate, [...this.path, key ?? keys[0] ?? '']);
  }

  /** A single value counts as a list of one. */
  get items(): DataNode[] {
    if (!Array.isArray(this.value)) return this.isSet ? [this] : [];
    return this.value.map((item, at) => new DataNode(item, this.locate, [...this.path, at]));
  }

  get entries(): [string, DataNode][] {
    return orderedKeys(isObject(this.value) ? this.value : {}).map((key) => [key, this.get(key)]);
  }

  get isSet(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  get text(): string | undefined {
    return this.isSet && typeof this.value !== 'object' ? String(this.value) : undefined;
  }

  get place(): FilePlace {
    return this.locate(this.path);
  }

  get template(): SourceText {
    return { text: this.text ?? '', placeOf: (line) => this.locate(this.path, line) };
  }

  /** Another value at the same place. */
  holding(value: unknown): DataNode {
    return new DataNode(value, this.locate, this.path);
  }
}

function locator(file: SourceFile, text: string, firstLine: number, parse: () => Document | undefined): Locate {
  let parsed: { document?: Document; lines: LineCounter } | undefined;
  return (path, inner = 0) => {
    if (!parsed) {
      parsed = { document: parse(), lines: new LineCounter() };
      for (const { index } of text.matchAll(/(?<=^|\n)/g)) parsed.lines.addNewLine(index);
    }
    if (!parsed.document) return { file: file.path };
    const { node, key } = nodeAt(parsed.document, path);
    const isBlock = isScalar(node) && node.type === 'BLOCK_LITERAL';
    const { line } = parsed.lines.linePos((key ?? node)?.range?.[0] ?? 0);
    return { file: file.path, line: firstLine + line - 1 + (isBlock ? inner : 0) };
  };
}

/** `text` is the whole file, or its front matter. */
function readYaml(file: SourceFile, text = file.text, firstLine = 1): DataNode {
  try {
    const document = parseYaml(text);
    return new DataNode(
      yamlToJson(document.contents),
      locator(file, text, firstLine, () => document),
    );
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
    const { line, column } = positionOf(text, error.offset);
    throw new ImportError(error.wording, { file: file.path, line: firstLine + line - 1, column });
  }
}

function strictJson(text: string, firstLine: number): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // This names the line of a fault, or else forgives a comma before a bracket, which YAML reads too.
    parseLenientJson(text, firstLine);
    if (text.length <= MOST_LOCATED) return parseDocument(text, { uniqueKeys: false }).toJS();
    throw new ImportError({
      en: 'This is not valid JSON: it has a NaN, or a comma before a closing bracket.',
      zh: '不是有效的 JSON：含有 NaN，或右括号前多了逗号。',
    });
  }
}

/** Lines are found by reading JSON as YAML, which is too slow for more. */
const MOST_LOCATED = 2_000_000;

function readData(file: SourceFile): DataNode {
  const { path, extension } = file;
  if (extension === 'yaml' || extension === 'yml') return readYaml(file, stripCodeFence(file.text));
  const text = withoutComments(stripCodeFence(file.text));
  checkJsonSize(text);
  if (isJsonLines(text)) {
    const lines = text.split('\n').flatMap((json, at) => (json.trim() ? { json, line: at + 1 } : []));
    const records = lines.map(({ json, line }) => strictJson(json, line));
    return new DataNode(records, ([at]) => ({ file: path, line: lines[Number(at)]?.line }));
  }
  const parse = () => (text.length > MOST_LOCATED ? undefined : parseDocument(text, { uniqueKeys: false }));
  return new DataNode(strictJson(text, 1), locator(file, text, 1, parse));
}

export const isDataFile = ({ extension }: SourceFile) => /^(ya?ml|jsonl?|ndjson)$/.test(extension);

/** A YAML, JSON or JSON Lines file. The last reads as a list. */
export function parseData(file: SourceFile): DataNode {
  file.parsed ??= readData(file);
  return file.parsed;
}

/** The YAML between two fences at the top of a file, which blank lines and `#` comments may precede, and the rest. */
export function splitFrontMatter(file: SourceFile): { front: DataNode; body: SourceText; hasFront: boolean } {
  const lines = file.text.split('\n');
  const start = lines.findIndex((line) => !/^\s*(#|$)/.test(line));
  const fence = lines[start]?.trim();
  if (fence !== '---' && fence !== '+++')
    return { front: readYaml(file, ''), body: textFrom(file, file.text), hasFront: false };
  const end = lines.findIndex((line, at) => at > start && line.trimEnd() === fence);
  if (end < 0)
    throw new ImportError(
      { en: `The front matter has no closing "${fence}".`, zh: `文件头部的配置缺少结束的“${fence}”。` },
      { line: start + 1, column: 1 },
    );
  const front = readYaml(file, `${lines.slice(start + 1, end).join('\n')}\n`, start + 2);
  if (front.isSet && !isObject(front.value))
    throw new ImportError(
      { en: 'The front matter must be lines of "key: value".', zh: '文件头部的配置应写成“键: 值”。' },
      { line: start + 2, column: 1 },
    );
  return { front, body: textFrom(file, lines.slice(end + 1).join('\n'), end + 2), hasFront: true };
}

export function trimmed({ text, placeOf }: SourceText): SourceText {
  const skipped = text.slice(0, text.length - text.trimStart().length).split('\n').length - 1;
  return { text: text.trim(), placeOf: (line, column) => placeOf(line + skipped, column) };
}
