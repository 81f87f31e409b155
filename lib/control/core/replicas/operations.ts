import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import type { Replica } from '@/lib/adapters/database/generated/client';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { GONE_AFTER_MS, ReplicaBundles, type ServingReport, SILENT_AFTER_MS } from '@/lib/serving/bundles/replicas';
import { readServing } from '@/lib/serving/releases/serving';

const READ = `SELECT *, "seenAt" < now() - interval '${SILENT_AFTER_MS} ms' AS silent FROM "Replica"
  WHERE "seenAt" >= now() - interval '${GONE_AFTER_MS} ms' ORDER BY "startedAt"`;

/** Each running replica, with what it serves of this project set against what is released. */
export async function readReplicas(db: Database, project: string) {
  const [{ rows: replicas }, servings] = await Promise.all([
    db.pool.query<Replica & { silent: boolean }>(READ),
    readServing(db),
  ]);
  const released = servings.filter((serving) => serving.project === project);
  const keyOf = (it: Pick<ServingReport, 'project' | 'environment' | 'prompt'>) =>
    JSON.stringify([it.project, it.environment, it.prompt]);

  return replicas.map((replica) => {
    const reports = new Map(replica.serving.map((report) => [keyOf(report), report]));
    const serving = released.map((wanted) => {
      const { live, canary, error } = reports.get(keyOf(wanted)) ?? {};
      const behind = live !== wanted.live?.bundle || canary !== wanted.canary?.bundle;
      return { environment: wanted.environment, prompt: wanted.prompt, live, canary, error, behind };
    });
    return { ...replica, serving, behind: replica.silent || serving.some(({ behind }) => behind) };
  });
}

export const listReplicas = operation({
  name: 'replicas.list',
  summary: 'What each running replica really serves',
  route: 'GET /replicas',
  permission: 'project:read',
  input: z.object({}),
  output: listOf(
    z.object({
      id: z.string(),
      host: z.string(),
      startedAt: Moment,
      seenAt: Moment,
      silent: z.boolean().describe('It has stopped reporting: it is cut off from the database, or was killed'),
      behind: z.boolean().describe('It is silent, or serves something other than what is released'),
      serving: z.array(ReplicaBundles.extend({ behind: z.boolean().describe('It differs from what is released') })),
    }),
  ),
  handler: async (_, { db, project }) => ({ items: await readReplicas(db, project), next: null }),
});
