import { isAlias, isMap, isScalar, isSeq, type Node, type Scalar } from 'yaml';
import { isObject } from '../json';
import type { Wording } from '../wording';
import { PROMPT_LIMITS } from './languages/limits';
import { SourceError } from './languages/source-error';
import { inOrder, orderedKeys } from './property-order';

const refuse = (node: Node, wording: Wording) => new SourceError(wording, node.range?.[0]);

/** A key as typed: `007` and `true` are names here. */
export const yamlKeyOf = (key: Scalar): string => (typeof key.value === 'string' ? key.value : (key.source ?? ''));

function scalarValue(node: Scalar): unknown {
  const { value } = node;
  if (typeof value === 'string' && (value.includes('\0') || !value.isWellFormed()))
    throw refuse(node, { en: 'This text holds a NUL or half a character.', zh: '这段文字含有空字符或不完整的字符。' });
  // A number that JSON cannot hold, such as a long order number, stays as it was typed.
  const isLossy = typeof value === 'number' && !(Math.abs(value) <= Number.MAX_SAFE_INTEGER);
  return isLossy || (typeof value === 'object' && value !== null) ? node.source : value;
}

/** The JSON value of a YAML tree, in time linear in its size, within the limits on nesting and aliases. */
export function yamlToJson(root: unknown): unknown {
  const anchors = new Map<string, Node>();
  const spent = { aliases: 0, values: 0, characters: 0 };

  function objectOf(pairs: { key: unknown; value: unknown }[], map: Node, depth: number, viaAlias?: Node) {
    const [own, merged] = [new Map<string, unknown>(), [] as [string, unknown][]];
    const written: string[][] = [];
    for (const { key, value } of pairs) {
      if (!isScalar(key)) {
        throw refuse(map, {
          en: 'Text that starts with "{" needs quotes around it, or a "|" block.',
          zh: '以“{”开头的文字需要加上引号，或写成“|”多行文本。',
        });
      }
      scalarValue(key);
      const name = yamlKeyOf(key);
      if (own.has(name))
        throw refuse(key, { en: `"${name}" is set twice. Keep one.`, zh: `“${name}”重复出现，请只保留一个。` });
      const inner = read(value, depth + 1, viaAlias);
      if (name === '<<' && key.type === 'PLAIN') {
        const parts = [inner].flat();
        merged.push(...parts.toReversed().flatMap((part) => Object.entries(part ?? {})));
        written.push(parts.filter(isObject).flatMap(orderedKeys));
      } else {
        own.set(name, inner);
        written.push([name]);
      }
    }
    return inOrder(Object.fromEntries([...merged, ...own]), written.flat());
  }

  function read(node: unknown, depth: number, viaAlias?: Node): unknown {
    if (isAlias(node)) {
      const target = anchors.get(node.source);
      if (!target)
        throw refuse(node, {
          en: `No anchor "&${node.source}" comes before this alias. Text that starts with "*" needs quotes.`,
          zh: `前面没有锚点“&${node.source}”。以“*”开头的文字需要加引号。`,
        });
      if (++spent.aliases > PROMPT_LIMITS.aliases)
        throw refuse(viaAlias ?? node, {
          en: `A prompt uses aliases at most ${PROMPT_LIMITS.aliases} times.`,
          zh: `一个提示词最多使用 ${PROMPT_LIMITS.aliases} 次别名。`,
        });
      return read(target, depth, viaAlias ?? node);
    }
    if (!isScalar(node) && !isMap(node) && !isSeq(node)) return null;
    if (depth > PROMPT_LIMITS.nesting) throw refuse(viaAlias ?? node, tooDeep);
    if (isScalar(node)) spent.characters += String(node.value).length;
    if (++spent.values > PROMPT_LIMITS.values || spent.characters > 2 * PROMPT_LIMITS.fileCharacters) {
      throw refuse(viaAlias ?? node, {
        en: `With its aliases written out, a prompt holds at most ${PROMPT_LIMITS.values} values and ${2 * PROMPT_LIMITS.fileCharacters} characters.`,
        zh: `展开别名后，一个提示词最多包含 ${PROMPT_LIMITS.values} 个值、${2 * PROMPT_LIMITS.fileCharacters} 个字符。`,
      });
    }
    if (node.anchor && !viaAlias) anchors.set(node.anchor, node);
    if (isScalar(node)) return scalarValue(node);
    if (isSeq(node)) return node.items.map((item) => read(item, depth + 1, viaAlias));
    return objectOf(node.items, node, depth, viaAlias);
  }

  return read(root, 0);
}

export const tooDeep: Wording = {
  en: `A prompt nests at most ${PROMPT_LIMITS.nesting} levels.`,
  zh: `提示词最多嵌套 ${PROMPT_LIMITS.nesting} 层。`,
};
