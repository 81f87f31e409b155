import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { SandboxRun } from '@/lib/adapters/database/generated/client';
import { fingerprint } from '@/lib/domain/fingerprint';

const Progress = z.object({ done: z.int(), total: z.int() }).nullable();

const RETEST = '/retest';

/** A run of what is served already is filed apart, so that it never passes for the report that was there at the start. */
export const filedUnder = (releaseId: string, isRetest: boolean) => (isRetest ? releaseId + RETEST : releaseId);
export const releaseOf = ({ releaseId }: SandboxRun) => ({
  id: releaseId.replace(RETEST, ''),
  isRetest: releaseId.endsWith(RETEST),
});

/** All that a release knows of the sandbox. */
export const SandboxStatus = z.object({
  running: Progress,
  cancelled: Progress.describe('A run that can be resumed'),
  retest: Progress.describe('A run of what is served already, while it is under way'),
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
  const all = await db.sandboxRun.findMany({
    where: { releaseId: { in: [releaseId, filedUnder(releaseId, true)] } },
    orderBy: { startedAt: 'desc' },
  });
  const runs = all.filter((run) => run.releaseId === releaseId);
  const retest = all.find((run) => run.releaseId !== releaseId && run.state === 'running');
  const latest = (state: string) => (runs[0]?.state === state ? runs[0] : undefined);
  const finished = runs.find(({ state }) => state === 'finished');
  return {
    running: await progressOf(db, latest('running')),
    cancelled: await progressOf(db, latest('cancelled')),
    retest: await progressOf(db, retest),
    report: finished
      ? {
          fingerprint: fingerprint('sandbox', { run: finished.id, report: finished.report }),
          baseline: finished.baseline,
          flagged: !!finished.report?.flags.length,
        }
      : null,
    changesAsked: [...new Set((await openRequests(db, releaseId)).map(({ name }) => name))],
  };
}
