import { LiquidError, type Template as Node } from 'liquidjs';
import { z } from 'zod';
import { Problem } from '../../problem';
import type { Wording } from '../../wording';
import { flattenTemplate, renderFlatTemplate, type TemplatePart } from './flat-template';
import { PROMPT_LIMITS } from './limits';
import { type Include, liquid, TemplateParser, ValuesContext } from './liquid';
import { compiling, SourceError } from './source-error';

/** Liquid text. Values are data: they are copied in as they are, and never read as a template. */
export type Template = {
  source: string;
  /** True when every turn gets the same text. */
  isStatic: boolean;
  nodes: Node[];
  includes: Include[];
  /** The values that it reads, each as its path. */
  variables(): string[][];
  /** Its text and values, or null if it needs more of Liquid. Ask once its bundle is linked. */
  flat(): TemplatePart[] | null;
  /** Throws the Problem `template_failed` past its limits. */
  render(scope: object): string;
};

const MARKUP = /\{[{%]/g;

const EXPLANATIONS: [RegExp, (name: string) => Wording][] = [
  [/^output .* not closed/s, () => ({ en: 'This "{{" has no closing "}}".', zh: '这个“{{”缺少对应的“}}”。' })],
  [
    /^(?:tag \{%-?\s*(\w+).*%\}|(raw) .*) not closed/s,
    (tag) => ({ en: `This "${tag}" needs its {% end${tag} %}.`, zh: `这个“${tag}”缺少对应的 {% end${tag} %}。` }),
  ],
  [/^tag .* not closed/s, () => ({ en: 'This "{%" has no closing "%}".', zh: '这个“{%”缺少对应的“%}”。' })],
  [/^tag "(.*)" not found/, (tag) => ({ en: `The tag "${tag}" is unknown here.`, zh: `这里不能使用标签“${tag}”。` })],
  [/^undefined filter: (.*)/, (name) => ({ en: `There is no filter "${name}".`, zh: `没有名为“${name}”的过滤器。` })],
  [
    /^include needs/,
    () => ({
      en: 'Name the fragment in quotes, and nothing else: {% include "brand-voice" %}.',
      zh: '请只写片段的 ID 并加上引号，例如 {% include "brand-voice" %}。',
    }),
  ],
];

const reasonOf = (error: unknown) => (error as Error).message.replace(/, line:\d+, col:\d+$/, '');

function explain(reason: string): Wording {
  for (const [pattern, wording] of EXPLANATIONS) {
    const match = reason.match(pattern);
    if (match) return wording(match[1] ?? match[2] ?? '');
  }
  return {
    en: `This template cannot be read: ${reason}. To keep "{{" as text, put it between {% raw %} and {% endraw %}.`,
    zh: `模板有误：${reason}。如果想原样保留“{{”，请把它放在 {% raw %} 和 {% endraw %} 之间。`,
  };
}

function parse(source: string) {
  const most = PROMPT_LIMITS.templateTags;
  if ((source.match(MARKUP)?.length ?? 0) > most)
    throw new SourceError({ en: `A template holds at most ${most} tags.`, zh: `一个模板最多包含 ${most} 个标签。` });
  try {
    const parser = new TemplateParser(liquid);
    return { nodes: parser.parse(source), includes: parser.includes };
  } catch (error) {
    throw new SourceError(explain(reasonOf(error)), LiquidError.is(error) ? error.token.begin : 0);
  }
}

/** Stands in for Liquid's time limit, which would refuse a good template on a busy machine. */
function stepLimit() {
  let steps = 0;
  return () => {
    if (++steps > PROMPT_LIMITS.templateSteps)
      throw new Error(`it took more than ${PROMPT_LIMITS.templateSteps} steps`);
  };
}

const TOO_LONG = `it made more than ${PROMPT_LIMITS.templateOutput} characters`;

export function renderNodes(nodes: Node[], scope: object): string {
  try {
    const options = { sync: true, memoryLimit: PROMPT_LIMITS.templateOutput * 2 };
    // A copy, because {% increment %} writes to the scope.
    const context = new ValuesContext({ ...scope }, liquid.options, options, { liquid });
    context.renderLimit.check = stepLimit();
    const text: string = liquid.renderSync(nodes, context);
    if (text.length > PROMPT_LIMITS.templateOutput) throw new Error(TOO_LONG);
    return text;
  } catch (error) {
    // Liquid and V8 stop far longer text first, and name no limit.
    const reason = reasonOf(error).replace(/^(memory alloc limit exceeded|Invalid string length)$/, TOO_LONG);
    throw new Problem(400, 'template_failed', {
      cause: { en: `The prompt's template could not be filled in: ${reason}.`, zh: `提示词模板填充失败：${reason}。` },
      fix: { en: 'Send shorter values, or simplify its loops.', zh: '请缩短传入的值，或简化模板中的循环。' },
    });
  }
}

export const variablesIn = (nodes: Node[]): string[][] =>
  liquid.globalVariableSegmentsSync(nodes, { partials: false }).map((path) => {
    const computed = path.findIndex((segment) => typeof segment !== 'string');
    return (computed < 0 ? path : path.slice(0, computed)) as string[];
  });

export function compileTemplate(source: string): Template {
  const { nodes, includes } = parse(source);
  const isStatic = source.search(MARKUP) < 0;
  const variables = () => (isStatic ? [] : variablesIn(nodes));
  let parts: TemplatePart[] | null | undefined;
  function flat() {
    if (parts === undefined) parts = flattenTemplate(nodes);
    return parts;
  }
  function renderWith(scope: object) {
    const known = flat();
    return (known && renderFlatTemplate(known, scope)) ?? renderNodes(nodes, scope);
  }
  return { source, isStatic, nodes, includes, variables, flat, render: isStatic ? () => source : renderWith };
}

export const Template = z.string().transform(compiling(compileTemplate));
