import { stringify } from 'yaml';
import type { Template } from '../prompt/languages';
import { ModelSettings } from '../prompt/sections/model';
import { NEXT_MESSAGE } from './blocks';
import { type Part, variablesIn } from './template';

const BRACE = '{{ "{" }}';

/** Text that Liquid writes out as it is. A brace at the end would join a variable's own. */
const asLiquid = (text: string, isLast: boolean) =>
  text.replace(/\{\{[^{}%]{0,200}\}\}|\{(?=[{%]|$)/g, (markup, at) => {
    if (markup !== '{') return `{% raw %}${markup}{% endraw %}`;
    return isLast && at === text.length - 1 ? markup : BRACE;
  });

function modelOf(use: string, settings: Record<string, unknown>, isSlow: boolean) {
  const hasOwnKey = ([name, value]: [string, unknown]) => ModelSettings.safeParse({ use, [name]: value }).success;
  const given = Object.entries(settings);
  const others = given.filter((setting) => !hasOwnKey(setting));
  return {
    use,
    ...Object.fromEntries(given.filter(hasOwnKey)),
    ...(others.length && { parameters: Object.fromEntries(others) }),
    ...(isSlow && { timeout: '10m' }),
  };
}

type Adopted = {
  id: string;
  parts: Part[];
  model: string;
  settings: Record<string, unknown>;
  isSlow: boolean;
  cases?: string;
};

/** The prompt file that sends a model what the app sent it. */
export function promptFileOf({ id, parts, model, settings, isSlow, cases }: Adopted): string {
  const source = parts.map((part, at) =>
    typeof part === 'string' ? asLiquid(part, at === parts.length - 1) : `{{ input.${part.name} }}`,
  );
  const names = variablesIn(parts);
  const properties = Object.fromEntries(names.map((name) => [name, { type: 'string' }]));
  const document = {
    id,
    model: modelOf(model, settings, isSlow),
    messages: source
      .join('')
      .split(NEXT_MESSAGE)
      .map((content) => ({ role: 'system', content })),
    ...(names.length && { input_schema: { type: 'object', properties, required: names } }),
    // The app has always chosen how much history to send.
    memory: { tokens: 1_000_000, summary: false },
    cases,
  };
  return stringify(document, { lineWidth: 0, doubleQuotedAsJSON: true });
}

const MARK = '\uffff';

/** The parts of a prompt that `promptFileOf` wrote. */
export function partsOf(messages: { content: Template }[]): Part[] {
  const names = messages.flatMap(({ content }) => content.variables().flatMap(([, name]) => name ?? []));
  const input = Object.fromEntries(names.map((name) => [name, MARK + name + MARK]));
  const text = messages.map(({ content }) => content.render({ input })).join(NEXT_MESSAGE);
  return text.split(MARK).map((piece, at) => (at % 2 ? { name: piece } : piece));
}
