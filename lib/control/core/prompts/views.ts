import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { withAuthors } from '@/lib/control/base/access/people';
import { Moment } from '@/lib/control/base/paging';

const Served = z.object({
  environment: z.string(),
  state: z.enum(['live', 'canary']),
  release: z.string(),
  percent: z.number(),
  bundle: z.string(),
  /** The latest revision with the content that is served. */
  revision: z.int(),
});

export const PromptSummary = z.object({
  id: z.string(),
  name: z.string().nullable(),
  description: z.string().nullable(),
  model: z.string(),
  tags: z.array(z.string()),
  corpora: z.array(z.string()),
  fingerprint: z.string(),
  revision: z.int(),
  author: z.string(),
  updatedAt: Moment,
  serving: z.array(Served),
});

export const servingOf = (db: Transaction, project: string, ids: string[]) =>
  db.$queryRaw<(z.infer<typeof Served> & { prompt: string })[]>`
    SELECT r.prompt, r.environment, r.state, r.id AS release, r.percent, r.bundle,
      (SELECT coalesce(max(number), 0) FROM "PromptRevision" p
        WHERE p.project = r.project AND p.fingerprint = v.content -> 'prompts' ->> r.prompt) AS revision
    FROM "Release" r JOIN "Version" v ON v.project = r.project AND v.fingerprint = r.bundle
    WHERE r.project = ${project} AND r.prompt = ANY(${ids}) AND r.state IN ('live', 'canary')
    ORDER BY r.environment, r.state DESC`;

export async function summarizePrompts<Item extends { id: string; authorId: string }>(
  db: Transaction,
  project: string,
  prompts: Item[],
) {
  const ids = prompts.map(({ id }) => id);
  const [named, serving] = await Promise.all([withAuthors(db, prompts), servingOf(db, project, ids)]);
  return named.map((prompt) => ({ ...prompt, serving: serving.filter((served) => served.prompt === prompt.id) }));
}
