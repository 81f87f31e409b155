import { z } from 'zod';
import type { Context } from '@/lib/control/base/operation';
import { resolveVersion } from '@/lib/control/core/bundles/build';
import { findPromptRevision } from '@/lib/control/core/prompts/revision-operations';
import type { Deployment } from '@/lib/control/core/releases/store';
import { writeReport } from '@/lib/control/core/sandbox/finish';
import { setupOf } from '@/lib/control/core/sandbox/plan';
import { resumable } from '@/lib/control/core/sandbox/resumable';
import { answerAll } from '@/lib/control/core/sandbox/run';
import { notFound } from '@/lib/domain/problem';
import { findPin } from '@/lib/domain/release/changes';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadVersion, storeVersion } from '@/lib/serving/bundles/versions';

export const ComparisonSide = z
  .union([z.int32().min(1), z.string().regex(/^[\da-f]{64}$/)])
  .describe("A revision's number, or a bundle's fingerprint");

/** A revision means the bundle in which it last served here. One that never did gets the corpora as saved now. */
export async function bundleOfSide({ db }: Context, deployment: Deployment, side: z.infer<typeof ComparisonSide>) {
  const { project, prompt } = deployment;
  if (typeof side === 'string') {
    const lock = await loadLock(db, project, side);
    if (lock.prompt !== prompt) throw notFound({ en: `bundle of "${prompt}"`, zh: `“${prompt}”的版本包` }, side);
    const release = await db.release.findFirst({
      where: { project, prompt, bundle: side },
      orderBy: { number: 'asc' },
    });
    const pinned = findPin(release?.contents, 'prompt', prompt);
    const fingerprint = lock.prompts[prompt] as string;
    const revision = pinned?.revision ?? (await findPromptRevision(db, project, { fingerprint })).number;
    return { bundle: side, revision };
  }
  const { fingerprint } = await findPromptRevision(db, project, { prompt, number: side });
  const served = await db.release.findFirst({
    where: { ...deployment, startedAt: { not: null }, contents: { array_contains: [{ kind: 'prompt', fingerprint }] } },
    orderBy: { startedAt: 'desc' },
  });
  if (served) return { bundle: served.bundle, revision: side };
  const built = await resolveVersion(db, project, await loadVersion(db, project, fingerprint));
  await storeVersion(db, project, 'bundle', built.fingerprint, built.lock);
  return { bundle: built.fingerprint, revision: side };
}

export const { run: runComparison, revive: reviveComparisons } = resumable(
  'comparison',
  'Comparison',
  async (id, slice, services) => {
    const { db, offload } = services;
    const comparison = await db.comparison.findUniqueOrThrow({ where: { id } });
    const sides = await setupOf(services, { ...comparison, bundle: comparison.toBundle }, comparison.fromBundle);
    if (!(await answerAll(services, await db.sandboxRun.findUniqueOrThrow({ where: { id } }), sides, slice))) return;
    const report = await offload(writeReport, { runId: id, modelFaults: [], judge: sides.judgeModel });
    await db.comparison.updateMany({ where: { id, state: 'running' }, data: { state: 'finished', report } });
  },
);
