import { z } from 'zod';
import type { Context } from '@/lib/control/base/operation';
import { countEdits, Edits } from '@/lib/domain/corpus/edits';
import { findCorpus } from '@/lib/serving/corpora/rows';
import type { QualityTarget } from './inspection';

/** A corpus as its editor sees it. */
export const QualityDraft = z.object({
  id: z.string(),
  base: z.int32().min(1).optional().describe('The revision. By default the latest.'),
  edits: Edits.optional().describe('Unsaved edits on top of it'),
});

/** The draft, beside the saved prompts that use it. */
export async function qualityTargetOf(
  { db, project }: Context,
  { id, base, edits }: z.infer<typeof QualityDraft>,
): Promise<QualityTarget> {
  const corpus = await findCorpus(db, project, id);
  const prompts = await db.prompt.findMany({ where: { project, corpora: { has: id } }, orderBy: { id: 'asc' } });
  const others = await db.corpus.findMany({
    where: { project, id: { in: prompts.flatMap(({ corpora }) => corpora) } },
    orderBy: { id: 'asc' },
  });
  // Their fragments hold instructions too.
  const reached = new Map(prompts.map((prompt) => [prompt.id, prompt]));
  for (const prompt of reached.values()) {
    const ids = prompt.prompts.filter((name) => !reached.has(name));
    if (!ids.length) continue;
    for (const next of await db.prompt.findMany({ where: { project, id: { in: ids } }, orderBy: { id: 'asc' } }))
      reached.set(next.id, next);
  }
  return {
    project,
    corpus: id,
    revision: base ?? corpus.revision,
    edits: edits && countEdits(edits) ? edits : undefined,
    kind: corpus.kind,
    prompts: [...reached.values()].map(({ fingerprint }) => fingerprint),
    corpora: Object.fromEntries(others.map((other) => [other.id, other.fingerprint])),
  };
}
