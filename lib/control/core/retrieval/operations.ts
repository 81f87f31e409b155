import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { QualityDraft, qualityTargetOf } from '@/lib/control/core/quality/draft';
import type { QualityTarget } from '@/lib/control/core/quality/inspection';
import { may } from '@/lib/domain/access/permissions';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { findRevision } from '@/lib/serving/corpora/rows';
import { loadDraftRetriever } from '@/lib/serving/retrieval/retrievers';

/** How the first prompt that searches this corpus does so. */
async function settingsOf({ db, project }: Context, { corpus, prompts }: QualityTarget) {
  for (const version of prompts) {
    const { examples, knowledge } = await loadPrompt(db, project, version);
    const settings = [examples, knowledge].find((use) => use?.corpus === corpus);
    if (settings) return settings;
  }
}

export const searchCorpus = operation({
  name: 'retrieval.search',
  summary: 'The rows that a question would bring to the model, with unsaved edits if any',
  route: 'POST /corpora/{id}/search',
  permission: 'project:read',
  input: QualityDraft.extend({
    question: z.string().max(10_000),
    top: z.int().min(1).max(100).optional().describe('By default, as many as its prompt takes'),
  }),
  output: z.object({
    items: z.array(
      z.object({ _id: z.string(), number: z.int(), input: z.string(), output: z.string(), score: z.number() }),
    ),
    embeddings: z
      .object({
        model: z.string(),
        state: z.enum(['used', 'preparing', 'failed', 'skipped']),
        ready: z.number().describe('The share of texts that have their embedding'),
        note: z
          .object({ en: z.string(), zh: z.string() })
          .optional()
          .describe('Why meaning counts less, or not at all'),
      })
      .optional(),
  }),
  async handler({ question, top: requested, ...draft }, context) {
    const { db, project, ports, actor } = context;
    const target = await qualityTargetOf(context, draft);
    const { number: revision, fingerprint } = await findRevision(db, project, draft.id, target.revision);
    const { top: usual = 4, embeddings: model } = (await settingsOf(context, target)) ?? {};
    const top = requested ?? usual;
    const { edits } = target;
    const source = { project, fingerprint, draft: { corpus: draft.id, revision, edits } };
    const retriever = await loadDraftRetriever(context, source);
    const view = (matches: ReturnType<typeof retriever.search>) =>
      matches.map(({ row, score }) => ({ ...row, score, number: retriever.rows.indexOf(row) + 1 }));
    // Embeddings cost money, and are kept only for saved rows.
    if (!model || edits || !may(actor, 'playground:run'))
      return {
        items: view(retriever.search(question, top)),
        embeddings: model ? { model, state: 'skipped' as const, ready: 0 } : undefined,
      };

    const embedder = { model, embed: (texts: string[]) => ports.models.embed({ project, model, texts }) };
    const status = await retriever.embeddingsBy(model).statusOf(question, embedder);
    return { items: view(await retriever.hybrid(question, top, embedder)), embeddings: { model, ...status } };
  },
});
