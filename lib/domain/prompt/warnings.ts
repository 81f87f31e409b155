import type { CompiledPrompt } from './compile';
import type { Finding } from './issues';
import { variablesIn } from './languages/template';
import { didYouMean } from './suggest';

const SCOPES = ['input', 'facts', 'user', 'context', 'question', 'length'];

/** Names in the messages that would come out empty without a word: `{{ shop }}`, or a misspelt `{{ input.shpo }}`. */
export function strayVariables({ prompt }: CompiledPrompt): Finding[] {
  const declared = Object.keys(prompt.input_schema?.json.properties ?? {});
  return prompt.messages.flatMap(({ content }, index) =>
    variablesIn(content.nodes).flatMap(([scope = '', name = '']) => {
      const at = (word: string) => ({
        path: ['messages', index, 'content'],
        offset: content.source.indexOf(word, content.source.indexOf('{')),
      });
      if (!SCOPES.includes(scope)) {
        const hint = didYouMean(scope, SCOPES) ?? {
          en: ` Did you mean "input.${scope}"?`,
          zh: `是不是想写“input.${scope}”？`,
        };
        return {
          ...at(scope),
          message: { en: `"${scope}" is always empty.${hint.en}`, zh: `“${scope}”始终为空。${hint.zh}` },
        };
      }
      const hint = scope === 'input' && !declared.includes(name) && didYouMean(name, declared);
      return hint
        ? {
            ...at(name),
            message: {
              en: `The variable "${name}" is not declared.${hint.en}`,
              zh: `没有声明变量“${name}”。${hint.zh}`,
            },
          }
        : [];
    }),
  );
}
