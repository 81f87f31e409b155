import type { PromptChoices } from '@/components/prompts/choices';
import { kindOfChoice, pathOfVariable } from '@/components/prompts/naming';
import { labelOf } from '@/lib/domain/prompt/labels';
import type { Variable } from '@/lib/domain/prompt/variables';
import { fieldsAt, formsAt, type SchemaNode } from '@/lib/domain/schema-outline';
import type { Locale } from '@/lib/domain/wording';

type Vocabulary = { outline: SchemaNode; choices: PromptChoices; variables: Variable[]; locale: Locale };
type Suggestion = { label: string; apply?: string; detail?: string };
type Step = string | number;

const LINE = /^( *)((?:- +)*)(?:([\w-]+):(?: +|$))?(.*)$/;

/** The path of the value at the end of `text`, read from the indentation: while people type, it is seldom valid YAML. */
function pathAtEnd(text: string): { path: Step[]; wantsKey: boolean; isText: boolean } {
  const open: { column: number; step: Step }[] = [];
  let [blockColumn, key, rest]: [number | undefined, string | undefined, string] = [undefined, undefined, ''];
  const lines = text.split('\n');
  for (const [index, line] of lines.entries()) {
    if (/^\s*(#|$)/.test(line) && index < lines.length - 1) continue;
    const [, indent = '', dashes = '', name, value = ''] = line.match(LINE) ?? [];
    if (blockColumn !== undefined && indent.length > blockColumn) continue;
    const column = indent.length + dashes.length;
    // A list may start in the column of its key.
    while (open.length && Number(open.at(-1)?.column) >= indent.length + (dashes ? 0.5 : 0)) open.pop();
    if (dashes) open.push({ column: indent.length + 0.5, step: 0 });
    if (name) open.push({ column, step: name });
    [blockColumn, key, rest] = [/^[|>]/.test(value) ? column : undefined, name, value];
  }
  const path = open.map(({ step }) => step);
  if (blockColumn !== undefined) return { path, wantsKey: false, isText: true };

  const brackets: { depth: number; isMap: boolean }[] = [];
  let wantsKey = !key;
  for (const [token, name] of rest.matchAll(/"[^"]*"?|'[^']*'?|\{\{.*?(?:\}\}|$)|([\w-]+): |[[\]{},]/g)) {
    if (token === '{' || token === '[') brackets.push({ depth: path.length, isMap: token === '{' });
    const inner = brackets.at(-1);
    if (!inner || /^(["']|\{\{)/.test(token)) continue;
    if (name) path.push(name);
    else path.length = inner.depth;
    if (token === '}' || token === ']') brackets.pop();
    else if (!name && !inner.isMap) path.push(0);
    wantsKey = !name && inner.isMap;
  }
  return { path, wantsKey, isText: false };
}

function suggestionsAt(before: string, { outline, choices, variables, locale }: Vocabulary): Suggestion[] {
  const line = before.slice(before.lastIndexOf('\n') + 1);
  if (/\{%-?\s*include\s+["'][^"']*$/.test(line)) return choices.prompt.map(({ value }) => ({ label: value }));
  const { path, wantsKey, isText } = pathAtEnd(before);
  const isCondition = path.some((step) => step === 'when' || step === 'condition');
  if (isCondition || /\{[{%][^}]*$/.test(line))
    return [...variables.map(pathOfVariable), 'user.id', 'context.channel'].map((label) => ({ label }));
  if (isText || / #/.test(line)) return [];

  const keys = wantsKey ? [...fieldsAt(outline, path)] : [];
  if (keys.length)
    return keys.map(([label, { description }]) => ({
      label,
      apply: `${label}: `,
      detail: locale === 'zh' ? labelOf(label).zh : description,
    }));
  const kind = kindOfChoice(path);
  if (kind) return choices[kind].map(({ value }) => ({ label: value }));
  const values = formsAt(outline, path).flatMap(
    (form) => form.enum ?? (form.type === 'boolean' ? [true, false] : (form.const ?? [])),
  );
  return [...new Set(values)].map((value) => ({ label: String(value) }));
}

/** What may come next at the end of `before`, and how much of it is typed already. */
export function completeYaml(before: string, vocabulary: Vocabulary) {
  const typed = before.slice(-200).match(/[\p{L}\p{N}_./][\p{L}\p{N}_./-]*$/u)?.[0] ?? '';
  return { typed, options: suggestionsAt(before, vocabulary) };
}
