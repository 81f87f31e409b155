import { useMay, useRead } from '../api';
import { useMessages } from '../i18n';
import { useSlot } from '../slots';
import { promptMessages } from './messages';
import type { ChoiceKind } from './naming';
import { usePrompts } from './prompt-select';
import { PRACTICE_MODEL } from './starters';

export type PromptChoices = Record<ChoiceKind, { value: string; label: string }[]>;

export const useCorpora = () => useRead('GET /corpora', { limit: 1000 }).data?.items;

const byId = (items: { id: string; name?: string | null }[] = []) =>
  items.map(({ id, name }) => ({ value: id, label: name || id }));

/** The names that a prompt file can use in this project. */
export function useChoices(): PromptChoices {
  const [t, prompts, corpora] = [useMessages(promptMessages), usePrompts(), useCorpora()];
  const providers = useRead('GET /providers', {}).data?.items;
  const plugins = useSlot('usePlugins').flatMap((read) => read());
  const webhooks = useRead('GET /webhooks', { kind: 'signed' }, { enabled: useMay('connection:manage') }).data?.items;
  const ofKind = (kind: string) => byId(corpora?.filter((corpus) => corpus.kind === kind));
  const models = new Set([
    ...(prompts ?? []).map(({ model }) => model),
    ...(providers ?? []).map(({ id }) => `${id}/`),
  ]);
  const others = [...models].filter((id) => !id.startsWith('practice/')).map((id) => ({ id }));
  return {
    model: byId([{ id: PRACTICE_MODEL, name: t.practiceModel }, ...others]),
    prompt: byId(prompts),
    examples: ofKind('examples'),
    knowledge: ofKind('knowledge'),
    cases: ofKind('cases'),
    plugin: byId(plugins),
    webhook: byId(webhooks),
  };
}
