import { z } from 'zod';
import { applyEdits } from '@/lib/domain/corpus/edits';
import { createRetriever } from '@/lib/domain/retrieval/retriever';
import { readRevisionRows } from '../corpora/rows';
import { operation } from '../operation';
import { Draft } from '../quality/draft';

export const searchCorpus = operation({
  name: 'retrieval.search',
  summary: 'The rows that a question would bring to the model. Changes nothing.',
  route: 'POST /corpora/{id}/search',
  permission: 'project:read',
  input: Draft.extend({ question: z.string().max(10_000), top: z.int().min(1).max(100).optional() }),
  output: z.object({
    items: z.array(
      z.object({ _id: z.string(), number: z.int(), input: z.string(), output: z.string(), score: z.number() }),
    ),
    embeddings: z.object({ model: z.string(), ready: z.number(), failed: z.boolean() }).optional(),
  }),
  async handler({ id, base, edits, question, top }, { db, project }) {
    const saved = await readRevisionRows(db, project, id, base);
    const rows = edits ? applyEdits(saved, edits) : saved;
    const matches = createRetriever(rows).search(question, top ?? 4);
    return { items: matches.map(({ row, score }) => ({ ...row, score, number: rows.indexOf(row) + 1 })) };
  },
});
