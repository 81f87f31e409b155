import { type Template as Node, Output, TypeGuards } from 'liquidjs';
import { isObject } from '../../json';
import { PROMPT_LIMITS } from './limits';
import { Include } from './liquid';

/** Literal text, or a value such as `input.city`. */
export type TemplatePart = string | { root: string; name: string };

const MOST_PARTS = 2 * PROMPT_LIMITS.templateTags + 1;

function valueIn({ value: { initial, filters } }: Output): TemplatePart | undefined {
  const [token, ...more] = initial.postfix;
  // The one filter that every output has is our own `show`.
  if (more.length || filters.length !== 1 || filters[0]?.raw || !TypeGuards.isPropertyAccessToken(token)) return;
  const [root, name, ...deeper] = token.literalPath ?? [];
  if (typeof root === 'string' && typeof name === 'string' && !deeper.length) return { root, name };
}

function partsOf(node: Node): (TemplatePart | undefined)[] {
  if (TypeGuards.isHTMLToken(node.token)) return [node.token.getContent()];
  if (node instanceof Output) return [valueIn(node)];
  const fragments = node instanceof Include ? node.fragments() : undefined;
  return fragments?.flatMap(({ flat }, index) => [index ? '\n\n' : '', flat() ?? undefined].flat()) ?? [undefined];
}

/** A template that is only text and values, with its fragments written out. Null for any other. */
export function flattenTemplate(nodes: Node[]): TemplatePart[] | null {
  const parts: TemplatePart[] = [];
  for (const node of nodes)
    for (const part of partsOf(node)) {
      if (part === undefined || parts.length > MOST_PARTS) return null;
      if (typeof part === 'string' && typeof parts.at(-1) === 'string') parts.push(`${parts.pop()}${part}`);
      else parts.push(part);
    }
  return parts;
}

/** What Liquid would write, many times sooner. Undefined where that takes Liquid: for lists, objects and past the limit. */
export function renderFlatTemplate(parts: TemplatePart[], scope: object): string | undefined {
  let text = '';
  for (const part of parts) {
    if (typeof part === 'string') {
      text += part;
      continue;
    }
    const values = (scope as Record<string, unknown>)[part.root];
    if (values === undefined) continue;
    if (!isObject(values)) return;
    const value = Object.hasOwn(values, part.name) ? values[part.name] : undefined;
    if (typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) text += value;
    else if (value !== undefined && value !== null) return;
    if (text.length > PROMPT_LIMITS.templateOutput) return;
  }
  return text.length > PROMPT_LIMITS.templateOutput ? undefined : text;
}
