import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { SandboxRun } from '@/lib/adapters/database/generated/client';
import { fingerprint } from '@/lib/domain/fingerprint';

const Progress = z.object({ done: z.int(), total: z.int() }).nullable();

/** All that a release knows of the sandbox. */
export const SandboxStatus = z.object({
  running: Progress,
  cancelled: Progress.describe('A run that can be resumed'),
  /** The last run that finished. Signatures cover its fingerprint. */
  report: z.object({ fingerprint: z.string(), baseline: z.string().nullable(), flagged: z.boolean() }).nullable(),
  changesAsked: z.array(z.string()).describe('The names of those whose request for changes is open'),
});
export type SandboxStatus = z.infer<typeof SandboxStatus>;

/** A request for changes is open until it is taken back, or its author signs or leaves the project. */
export const openRequests = (db: Transaction, releaseId: string) =>
  db.$queryRaw<{ id: number; name: string }[]>`
    SELECT c.id, u.name FROM "ReleaseComment" c
    JOIN "Member" m ON m.project = c.project AND m."userId" = c."authorId" JOIN "User" u ON u.id = c."authorId"
    WHERE c."releaseId" = ${releaseId} AND c."asksChanges" AND c."settledAt" IS NULL AND NOT EXISTS (
      SELECT FROM "Signature" s WHERE s."releaseId" = c."releaseId" AND s."userId" = c."authorId" AND s.at > c.at)
    ORDER BY c.id`;

async function progressOf(db: Transaction, run?: SandboxRun) {
  if (!run) return null;
  return { done: await db.sandboxAnswer.count({ where: { runId: run.id, side: 'candidate' } }), total: run.total };
}

export async function sandboxStatus(db: Transaction, releaseId: string): Promise<SandboxStatus> {
  const runs = await db.sandboxRun.findMany({ where: { releaseId }, orderBy: { startedAt: 'desc' } });
  const latest = (state: string) => (runs[0]?.state === state ? runs[0] : undefined);
  const finished = runs.find(({ state }) => state === 'finished');
  return {
    running: await progressOf(db, latest('running')),
    cancelled: await progressOf(db, latest('cancelled')),
    report: finished
      ? {
          fingerprint: fingerprint('sandbox', { run: finished.id, report: finished.report }),
          baseline: finished.baseline,
          flagged: (finished.report as { flags: unknown[] }).flags.length > 0,
        }
      : null,
    changesAsked: [...new Set((await openRequests(db, releaseId)).map(({ name }) => name))],
  };
}
