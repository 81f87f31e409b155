import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { fingerprint } from '@/lib/domain/fingerprint';

/** All that a release knows of the sandbox. */
export const SandboxStatus = z.object({
  running: z.object({ done: z.int(), total: z.int() }).nullable(),
  /** The last run that finished. Signatures cover its fingerprint. */
  report: z.object({ fingerprint: z.string(), baseline: z.string().nullable(), flagged: z.boolean() }).nullable(),
});
export type SandboxStatus = z.infer<typeof SandboxStatus>;

export async function sandboxStatus(db: Transaction, releaseId: string): Promise<SandboxStatus> {
  const runs = await db.sandboxRun.findMany({ where: { releaseId }, orderBy: { startedAt: 'desc' }, take: 2 });
  const running = runs.find(({ state }) => state === 'running');
  const finished = runs.find(({ state }) => state === 'finished');
  const done = running ? await db.sandboxCase.count({ where: { runId: running.id, candidate: { not: null } } }) : 0;
  return {
    running: running ? { done, total: running.total } : null,
    report: finished
      ? {
          fingerprint: fingerprint('sandbox', { run: finished.id, report: finished.report }),
          baseline: finished.baseline,
          flagged: (finished.report as { flags: unknown[] }).flags.length > 0,
        }
      : null,
  };
}
