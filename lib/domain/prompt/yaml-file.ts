import {
  Composer,
  type Document,
  isAlias,
  isMap,
  isScalar,
  isSeq,
  Lexer,
  type Node,
  Parser,
  type Scalar,
  type Tags,
  type YAMLError,
} from 'yaml';
import type { Wording } from '../wording';
import { PROMPT_LIMITS } from './languages/limits';
import { SourceError } from './languages/source-error';
import { tooDeep, yamlKeyOf, yamlToJson } from './yaml-value';

const INDENT = {
  en: 'The indentation is wrong here. Items of one level start in the same column.',
  zh: '这里的缩进不对，同一层级的内容要左对齐。',
};
const COLON = {
  en: 'Text that contains ": " needs quotes around it. Otherwise, check the indentation.',
  zh: '含有“: ”的文字需要加引号；如果不是，请检查缩进。',
};
const KEY = {
  en: 'This line should read "key: value", with a space after the colon.',
  zh: '这一行应写成“键: 值”，使用英文冒号，冒号后留一个空格。',
};
const SYNTAX: Partial<Record<YAMLError['code'], Wording>> = {
  TAB_AS_INDENT: { en: 'Indent with spaces, not tabs.', zh: '请用空格缩进，不要用 Tab。' },
  BLOCK_AS_IMPLICIT_KEY: COLON,
  MULTILINE_IMPLICIT_KEY: KEY,
  BAD_SCALAR_START: {
    en: 'Text that starts with this character needs quotes around it.',
    zh: '以这个字符开头的文字需要加引号。',
  },
  BAD_DQ_ESCAPE: {
    en: 'In double quotes a backslash starts an escape. Use single quotes.',
    zh: '双引号里的反斜杠会被当作转义，请改用单引号。',
  },
  TAG_RESOLVE_FAILED: { en: 'Text that starts with "!" needs quotes around it.', zh: '以“!”开头的文字需要加引号。' },
};

function syntaxError({ code, message, pos }: YAMLError, text: string): SourceError {
  const closer = message.match(/(?:end with a|closing) (["'\]}])/)?.[1];
  if (closer) {
    const opener = { ']': '[', '}': '{' }[closer] ?? closer;
    const wording = { en: `This ${opener} has no closing ${closer}.`, zh: `这个 ${opener} 缺少对应的 ${closer}。` };
    return new SourceError(wording, Math.max(0, text.lastIndexOf(opener, pos[0] - 1)));
  }
  const known = code === 'BAD_INDENT' ? INDENT : /^Implicit map keys/.test(message) ? KEY : SYNTAX[code];
  const general = {
    en: `This is not valid YAML: ${message}. Check the indentation and the quotes.`,
    zh: `YAML 格式有误，请检查缩进和引号（${message}）。`,
  };
  return new SourceError(known ?? general, pos[0]);
}

/** Token by token, so that absurd nesting is refused before it is built. */
function* tokensOf(text: string) {
  const parser = new Parser();
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > PROMPT_LIMITS.nesting + 3) throw new SourceError(tooDeep, parser.offset);
  }
  yield* parser.end();
}

/** When a file is written back, `007` and `19.90` stay as they were typed. */
const asTyped = (tags: Tags): Tags =>
  tags.map((tag) => {
    if (typeof tag === 'string' || tag.collection || !/:(int|float)$/.test(tag.tag)) return tag;
    return { ...tag, stringify: (node: Scalar) => node.source ?? String(node.value) };
  });

/** Neither a byte order mark nor the kind of line ending is content. */
export const normalizeSource = (source: string): string => source.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

export function parseYaml(text: string): Document {
  const most = PROMPT_LIMITS.fileCharacters;
  if (text.length > most) {
    throw new SourceError({
      en: `A prompt file holds at most ${most} characters. Move long material into a knowledge corpus.`,
      zh: `提示词文件最多 ${most} 个字符，请把长篇资料放进知识语料。`,
    });
  }
  // The library's own check for repeated keys is quadratic.
  const [first, second] = new Composer({ uniqueKeys: false, customTags: asTyped }).compose(
    tokensOf(text),
    true,
    text.length,
  );
  const document = first as Document;
  const error = document.errors[0] ?? document.warnings.find(({ code }) => code === 'TAG_RESOLVE_FAILED');
  if (error) throw syntaxError(error, text);
  if (second && !(isScalar(second.contents) && second.contents.value === null))
    throw new SourceError(
      { en: 'A file holds one prompt. Remove this "---".', zh: '一个文件只能包含一个提示词，请删除这个“---”。' },
      second.range[0],
    );
  return document;
}

export function documentOf(file: Document): Record<string, unknown> {
  const value = yamlToJson(file.contents) ?? {};
  if (typeof value !== 'object' || Array.isArray(value)) {
    throw new SourceError({
      en: 'A prompt file is a set of keys, of which id, model and messages are required.',
      zh: '提示词文件由一组键值构成，其中 id、model 和 messages 必填。',
    });
  }
  // A section whose lines are all commented out is absent.
  return Object.fromEntries(Object.entries(value).filter(([, section]) => section !== null));
}

/** The node at a path, or else the nearest one above it. */
export function nodeAt(
  document: Document,
  path: readonly PropertyKey[],
): { node?: Node; key?: Scalar; isExact: boolean } {
  let found: { node?: Node; key?: Scalar } = { node: document.contents ?? undefined };
  for (const step of path) {
    const parent = isAlias(found.node) ? found.node.resolve(document) : found.node;
    const pair = isMap<Scalar, Node>(parent) ? parent.items.find(({ key }) => yamlKeyOf(key) === step) : undefined;
    const item = isSeq<Node>(parent) ? parent.items[step as number] : undefined;
    if (!pair && !item) return { ...found, isExact: false };
    found = pair ? { node: pair.value ?? undefined, key: pair.key } : { node: item };
  }
  return { ...found, isExact: true };
}

/** Where a character of a scalar's value stands in the file, whatever the quoting, folding and indentation. */
export function offsetInFile(text: string, node: Scalar, offsetInValue: number): number {
  const [start, end] = node.range ?? [0, 0];
  const isBlock = node.type === 'BLOCK_LITERAL' || node.type === 'BLOCK_FOLDED';
  let at = isBlock ? text.indexOf('\n', start) : node.type === 'PLAIN' ? start - 1 : start;
  for (const character of String(node.value)
    .slice(0, offsetInValue + 1)
    .replace(/\s/g, '')
    .split('')) {
    at = text.indexOf(character, at + 1);
    if (at < 0 || at >= end) return start;
  }
  return Math.max(at, start);
}

export function positionOf(text: string, offset: number): { line: number; column: number } {
  const lines = text.slice(0, offset).split('\n');
  return { line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
}
