import { didYouMean } from '../suggest';
import type { Wording } from '../wording';
import type { CompiledPrompt } from './compile';
import type { PromptFinding } from './issues';
import { variablesIn } from './languages/template';

const TEMPLATE_NAMES = ['input', 'facts', 'user', 'context', 'question', 'length'];
/** With what actions and contracts add, and the words of CEL itself. */
const CONDITION_NAMES = [...TEMPLATE_NAMES, ...'args output reply default string int double bool list map'.split(' ')];

const declaredIn = ({ prompt }: CompiledPrompt) => Object.keys(prompt.input_schema?.json.properties ?? {});

function notKnown(name: string, known: string[]): Wording {
  const hint = didYouMean(name, known) ?? { en: ` Did you mean "input.${name}"?`, zh: `是不是想写“input.${name}”？` };
  return { en: `"${name}" is not a known name.${hint.en}`, zh: `“${name}”不是已知的名称。${hint.zh}` };
}

function inMessages(version: CompiledPrompt): PromptFinding[] {
  const declared = declaredIn(version);
  return version.prompt.messages.flatMap(({ content: { nodes, source } }, index) =>
    variablesIn(nodes).flatMap(([scope = '', name = '']) => {
      const at = (word: string) => ({
        path: ['messages', index, 'content'],
        offset: source.indexOf(word, source.indexOf('{')),
      });
      if (!TEMPLATE_NAMES.includes(scope)) return { ...at(scope), message: notKnown(scope, TEMPLATE_NAMES) };
      const hint = scope === 'input' && !declared.includes(name) && didYouMean(name, declared);
      if (!hint) return [];
      return {
        ...at(name),
        message: { en: `The variable "${name}" is not declared.${hint.en}`, zh: `没有声明变量“${name}”。${hint.zh}` },
      };
    }),
  );
}

function pathTo(text: string, value: unknown): PropertyKey[] | undefined {
  if (typeof value !== 'object' || value === null) return value === text ? [] : undefined;
  for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const rest = pathTo(text, inner);
    if (rest) return [key, ...rest];
  }
}

const inConditions = (version: CompiledPrompt): PromptFinding[] =>
  [...version.references.conditions].flatMap(([source, roots]) =>
    roots
      .filter((root) => !CONDITION_NAMES.includes(root) && !declaredIn(version).includes(root))
      .map((root) => ({
        path: pathTo(source, version.document) ?? [],
        offset: source.indexOf(root),
        message: notKnown(root, CONDITION_NAMES),
      })),
  );

/** Names that would silently come out empty or false: `{{ shop }}`, `{{ input.shpo }}`, `fact.is_vip`. */
export const unknownVariables = (version: CompiledPrompt): PromptFinding[] => [
  ...inMessages(version),
  ...inConditions(version),
];
