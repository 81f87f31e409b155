import { useMutation, useQueryClient } from '@tanstack/react-query';
import { use } from 'react';
import { isObject, parseJson } from '@/lib/domain/json';
import { kindOf } from '@/lib/domain/ratio-definitions/catalog';
import type { RatioSettings } from '@/lib/domain/ratio-definitions/definition';
import { describeRule } from '@/lib/domain/ratio-definitions/plain-rule';
import { ApiError, useApi } from '../api';
import { AskAboutClashes, sendRebasing } from '../api/rebase';
import { useLocale, useMessages } from '../i18n';
import { type SavedDefinition, useDefinitions } from '../known-ratios/use-ratios';
import { usePromptName } from '../observed/prompt-name';
import { toast } from '../ui';
import { freeIdFor, nameIn } from './draft';
import { definitionMessages, KIND_NAMES } from './messages';

type Fields = Record<string, unknown>;

/**
 * A definition as it is merged with a colleague's. What it counts is one field, or two people could each add a kind:
 * two lists of words are merged, and anything else is one person's or the other's.
 */
function fold(settings: RatioSettings): Fields {
  const { name, worse, prompts, words, in: place } = settings;
  const kind = kindOf(settings);
  return { name, worse, prompts, in: place, counted: words ?? JSON.stringify({ [kind]: settings[kind] }) };
}

function unfold({ counted, in: place, ...rest }: Fields) {
  const fields = { ...rest, ...(Array.isArray(counted) ? { words: counted, in: place } : JSON.parse(String(counted))) };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value != null)) as RatioSettings;
}

const UNSET = Object.fromEntries(
  ['name', 'prompts', 'words', 'in', 'when', 'judge', 'event', 'score'].map((field) => [field, null]),
);

const CHOICES = ['up', 'down', 'neither', 'reply', 'question'] as const;

const hasCode = (error: unknown, code: string): error is ApiError =>
  error instanceof ApiError && error.problem.code === code;

/** Saves over `base`, keeping a colleague's changes, or without one adds a ratio under an id of its own. */
export function useSaveDefinition() {
  const t = useMessages(definitionMessages);
  const locale = useLocale();
  const promptName = usePromptName();
  const { call } = useApi();
  const queries = useQueryClient();
  const ask = use(AskAboutClashes);
  const ids = useDefinitions()?.map(({ id }) => id) ?? [];

  async function create(settings: RatioSettings, taken: string[], wanted?: string): Promise<SavedDefinition> {
    const id = wanted ?? freeIdFor(nameIn(settings.name ?? '', 'en'), taken);
    return call('PUT /ratio-definitions/{id}', { ...settings, id, base: null }).catch((error) => {
      if (!hasCode(error, 'already_exists')) throw error;
      return create(settings, [...taken, id]);
    });
  }

  function show(value: unknown) {
    if (typeof value !== 'string') return;
    const choice = CHOICES.find((key) => key === value);
    if (choice) return t[choice];
    const counted = parseJson(value);
    if (!isObject(counted)) return promptName(value);
    const kind = kindOf(counted as RatioSettings);
    return `${t[KIND_NAMES[kind]]}\n${describeRule(String(counted.when))?.[locale] ?? counted[kind]}`;
  }

  function change(settings: RatioSettings, saved: SavedDefinition) {
    const send = ({ base, ...fields }: Fields) =>
      call('PUT /ratio-definitions/{id}', {
        ...unfold(fields),
        id: saved.id,
        base: { ...UNSET, ...unfold(base as Fields) },
      }).catch((error) => {
        const values = hasCode(error, 'stale_base') && error.problem.values;
        throw values
          ? new ApiError({ ...error.problem, values: { current: fold(values.current as RatioSettings) } })
          : error;
      });
    const labels = {
      name: t.name,
      worse: t.worse,
      prompts: t.prompts,
      in: t.where,
      counted: t.recognisedBy,
      zh: t.name,
      en: t.name,
    };
    return sendRebasing(send, {
      route: '',
      input: { ...fold(settings), base: fold(saved) },
      merging: { labels, show },
      ask,
    });
  }

  /** `id` brings back one that was removed meanwhile. */
  type Save = { settings: RatioSettings; base?: SavedDefinition; id?: string };
  return useMutation<SavedDefinition, ApiError, Save>({
    mutationFn: ({ settings, base, id }) => (base ? change(settings, base) : create(settings, ids, id)),
    async onSuccess() {
      void queries.invalidateQueries({ refetchType: 'none' });
      await queries.refetchQueries({ predicate: ({ queryKey }) => queryKey.includes('GET /ratio-definitions') });
      toast.success(t.saved);
    },
  });
}
