import { useApi, useRead } from '@/components/api';
import { defineMessages, useMessages } from '@/components/i18n';

type Kind = 'examples' | 'cases';

const messages = defineMessages({
  cases: (prompt: string) => ({
    en: `${prompt} has no test cases yet. This corpus becomes its cases, and the sandbox of its next release asks them.`,
    zh: `${prompt} 还没有测试用例。此语料将设为它的测试用例，下次发布的沙盒测试就会用到。`,
  }),
  examples: (prompt: string) => ({
    en: `${prompt} has no examples yet. This corpus becomes its examples, from its next release.`,
    zh: `${prompt} 还没有示例。此语料将设为它的示例，下次发布后生效。`,
  }),
  unused: (prompt: string, own: string) => ({
    en: `${prompt} uses ${own}, so a row in another corpus changes nothing for it.`,
    zh: `${prompt} 使用的是 ${own}，添加到其他语料的内容对它不起作用。`,
  }),
});

/** Which corpus of a kind a prompt uses, and what becomes of a row that is added to another. */
export function useAttachment(prompt: string | undefined, kind: Kind) {
  const t = useMessages(messages);
  const api = useApi();
  const saved = useRead('GET /prompts/{id}', { id: prompt ?? '' }, { enabled: !!prompt });
  const reached = useRead('GET /corpora', { kind, prompt, limit: 1000 }, { enabled: !!prompt });
  // Without a prompt, the cache answers with the list of all corpora.
  const ids = (prompt && reached.data?.items.map(({ id }) => id)) || [];
  const named = ids.filter((id) => saved.data?.corpora.includes(id));
  // A route's target answers with its own examples, but the sandbox asks only the cases of the prompt that is released.
  const used = kind === 'cases' ? named : [...named, ...ids];
  const [own] = used;
  const attaches = saved.data && !own;
  return {
    own,
    isLoading: saved.isLoading || reached.isLoading,
    noteOn(corpus: string) {
      if (!prompt || !saved.data || used.includes(corpus)) return;
      return own
        ? { tone: 'warn' as const, text: t.unused(prompt, own) }
        : { tone: 'neutral' as const, text: t[kind](prompt) };
    },
    /** Names the corpus in the prompt, if that has none of its kind. */
    async attach(corpus: string) {
      if (!prompt || !attaches) return;
      const [{ source, revision }, { editSource, readDocument }] = await Promise.all([
        api.call('GET /prompts/{id}', { id: prompt }),
        import('@/lib/domain/prompt/edit'),
      ]);
      if (readDocument(source)?.[kind]) return;
      const edited = editSource(source, { path: [kind], value: corpus });
      await api.call('PUT /prompts/{id}', { id: prompt, base: revision, source: edited });
    },
  };
}
