import type { Prompt } from './schema';
import { modelsOf } from './sections/model';

const named = (names: (string | undefined)[]) => [...new Set(names.filter((name) => name !== undefined))];

/** Every model that one of this prompt's turns can ask for an answer. */
export const chatModelsOf = (prompt: Prompt): string[] =>
  named([
    ...modelsOf(prompt.model),
    prompt.safety_constraints?.classifier?.model,
    prompt.output_contract?.judge?.model,
    prompt.memory?.summary_model,
    prompt.intent_model,
  ]);

export const allModelsOf = (prompt: Prompt): string[] =>
  named([...chatModelsOf(prompt), prompt.examples?.embeddings, prompt.knowledge?.embeddings]);

export const webhooksOf = ({ actions, context }: Prompt): string[] =>
  named([...actions.flatMap(({ steps }) => steps.map(({ webhook }) => webhook)), context?.user?.lookup]);
