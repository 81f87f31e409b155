import type { Release, SandboxRun } from '@/lib/adapters/database/generated/client';
import { lockEnvironment } from '@/lib/control/base/environments/locks';
import { releaseOf } from '@/lib/control/core/releases/sandbox-status';
import { auditRelease, findRelease } from '@/lib/control/core/releases/store';
import { appliesTo, ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { rangesOf } from '@/lib/domain/release/ranges';
import { withRules } from '@/lib/domain/sandbox/own-ratios';
import { buildSandboxReport, displayRankOf, type ReportContext } from '@/lib/domain/sandbox/report';
import { sum } from '@/lib/domain/statistics/averages';
import { loadLock } from '@/lib/serving/bundles/load';
import { task } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import type { Sides } from './plan';
import { probeModels } from './probe';
import { readResults } from './results';

export const writeReport = task({
  name: 'sandbox.report',
  async run({ runId, ...setting }: Omit<ReportContext, 'reused' | 'cost'> & { runId: string }, db) {
    const results = await readResults(db, { where: { runId }, orderBy: { position: 'asc' } });
    const ranked = results
      .map((result) => ({ position: result.position, interest: displayRankOf(result) }))
      .sort((one, other) => other.interest - one.interest);
    await db.$executeRaw`UPDATE "SandboxCase" SET rank = ranked.place
      FROM unnest(${ranked.map(({ position }) => position)}::int[]) WITH ORDINALITY AS ranked(at, place)
      WHERE "runId" = ${runId} AND position = ranked.at`;
    const costs = results
      .flatMap((result) => [result, ...result.again])
      .flatMap(({ candidate, live }) => (live ? [candidate, live] : [candidate]))
      .flatMap(({ reused, cost, gradeCost, judging }) => [
        ...(reused ? [] : [cost, gradeCost]),
        judging?.run === runId ? judging.cost : undefined,
      ])
      .filter((cost) => cost !== undefined);
    const reused = results.filter(({ live }) => live?.reused).length;
    const { project, bundle } = await db.sandboxRun.findUniqueOrThrow({ where: { id: runId } });
    const { prompt } = await loadLock(db, project, bundle);
    const definitions = (await readDefinitions(db, project)).filter((one) => appliesTo(one, prompt));
    const context = { ...setting, reused, cost: costs.length ? sum(costs) : null };
    return buildSandboxReport(withRules(results, definitions, prompt), ratiosOf(definitions), context);
  },
});

export async function finishRun(
  services: Services,
  release: Release,
  run: SandboxRun,
  { candidate, live, judgeModel }: Sides,
) {
  const { db, offload } = services;
  const { id: runId, releaseId } = run;
  const { isRetest } = releaseOf(run);
  const { faults, notes } = await probeModels(services, release.project, candidate);
  const report = await offload(writeReport, {
    runId,
    modelFaults: faults,
    modelNotes: notes,
    ranges: rangesOf(candidate.prompt, live?.prompt),
    judge: judgeModel,
  });
  await db.$transaction(async (tx) => {
    // A new report changes the digest, so it takes its turn with signing and starting.
    await lockEnvironment(tx, release);
    // A release that has started keeps the report that was signed.
    if (!isRetest && (await findRelease(tx, release.project, release.id)).state !== 'review') return;
    const data = { state: 'finished', report, finishedAt: new Date() };
    const { count } = await tx.sandboxRun.updateMany({ where: { id: runId, state: 'running' }, data });
    if (!count) return;
    await tx.sandboxRun.deleteMany({ where: { releaseId, id: { not: runId } } });
    if (isRetest) return;
    await auditRelease(tx, release, { action: 'release.sandbox_finished', after: report });
  });
}
