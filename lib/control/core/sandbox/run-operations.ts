import { setImmediate as yieldToTurns } from 'node:timers/promises';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Prisma } from '@/lib/adapters/database/generated/client';
import { ById } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { filedUnder } from '@/lib/control/core/releases/sandbox-status';
import { auditRelease, changeRelease, findReachable } from '@/lib/control/core/releases/store';
import { viewRelease } from '@/lib/control/core/releases/view';
import { ReleaseView } from '@/lib/control/core/releases/view-schema';
import { Problem } from '@/lib/domain/problem';
import { requireState } from '@/lib/domain/release/machine';
import { planRun, Retest, RunOptions, reusableSince, withReferenceReplies } from './plan';
import { releasedLease } from './resumable';
import { runSandbox } from './run';

type Plan = Awaited<ReturnType<typeof planRun>>;

export async function caseRowsOf({ planned, candidate, live }: Plan) {
  const rows = [];
  for (const [position, { question, origin }] of planned.entries()) {
    // Each may search a large corpus, on the thread that serves turns.
    if (position % 10 === 0) await yieldToTurns();
    rows.push({ ...origin, position, question: JSON.stringify(withReferenceReplies(question, live ?? candidate)) });
  }
  return rows;
}

const reuseAnswers = (tx: Transaction, runId: string, keys: string[]) => tx.$executeRaw`
  INSERT INTO "SandboxAnswer" ("runId", position, side, key, answer, "answeredAt", reused)
  SELECT DISTINCT ON (place) ${runId}, place - 1, 'live', key, answer, "answeredAt", true
  FROM unnest(${keys}::text[]) WITH ORDINALITY AS wanted(key, place) JOIN "SandboxAnswer" USING (key)
  WHERE "answeredAt" > ${reusableSince()} ORDER BY place, "answeredAt" DESC`;

type NewRun = Omit<Prisma.SandboxRunCreateManyInput, 'bundle' | 'total'>;

export async function createRun(
  tx: Transaction,
  run: NewRun,
  plan: Plan,
  rows: Awaited<ReturnType<typeof caseRowsOf>>,
) {
  const sides = { bundle: plan.candidate.fingerprint, baseline: plan.live?.fingerprint };
  const created = await tx.sandboxRun.create({ data: { ...run, ...sides, total: rows.length } });
  await tx.sandboxCase.createMany({ data: rows.map((row) => ({ ...row, project: run.project, runId: created.id })) });
  await reuseAnswers(tx, created.id, plan.keys);
  return created;
}

const latestRun = (tx: Transaction, releaseId: string) =>
  tx.sandboxRun.findFirst({ where: { releaseId }, orderBy: { startedAt: 'desc' } });

export const startSandbox = operation({
  name: 'sandbox.start',
  summary: 'Run cases and real conversations through the candidate and live. A new report voids the signatures.',
  route: 'POST /releases/{id}/sandbox',
  permission: 'release:run',
  input: ById.extend({ ...RunOptions.shape, retest: Retest }),
  output: ReleaseView,
  status: 202,
  async handler({ id, retest, ...options }, context) {
    const found = await findReachable(context, id);
    const plan = await planRun(context, found, options, found.state === 'live' ? null : undefined);
    const releaseId = filedUnder(id, retest);
    const rows = await caseRowsOf(plan);
    const runId = await changeRelease(context, id, async (tx, release) => {
      if (retest) requireState(release, 'canary', 'live');
      else requireState(release, 'review');
      if ((await latestRun(tx, releaseId))?.state === 'running') return;
      const fields = { project: release.project, releaseId, concurrency: options.concurrency };
      const run = await createRun(tx, fields, plan, rows);
      const after = { total: run.total, retest: retest || undefined };
      await auditRelease(tx, release, { actor: context.actor, action: 'release.sandbox_started', after });
      return run.id;
    });
    if (runId) await context.enqueue(runSandbox, { id: runId });
    return viewRelease(context, id);
  },
});

const NO_RUN = {
  running: { en: 'The sandbox is not running.', zh: '沙盒测试没有在进行。' },
  cancelled: { en: 'There is no cancelled run to resume.', zh: '没有可以继续的沙盒测试。' },
};

async function moveRun(context: Context, id: string, from: keyof typeof NO_RUN, to: keyof typeof NO_RUN) {
  const runId = await changeRelease(context, id, async (tx, release) => {
    if (to === 'running') requireState(release, 'review');
    const run = await latestRun(tx, id);
    if (run?.state === to) return;
    if (run?.state !== from) throw new Problem(409, 'no_such_run', { cause: NO_RUN[from] });
    await tx.sandboxRun.update({ where: { id: run.id }, data: { state: to, ...releasedLease() } });
    const action = to === 'running' ? 'release.sandbox_resumed' : 'release.sandbox_cancelled';
    await auditRelease(tx, release, { actor: context.actor, action });
    return run.id;
  });
  if (runId && to === 'running') await context.enqueue(runSandbox, { id: runId });
  return viewRelease(context, id);
}

export const cancelSandbox = operation({
  name: 'sandbox.cancel',
  summary: 'Stop a run. Its answers are kept, and so is an earlier report.',
  route: 'POST /releases/{id}/sandbox/cancel',
  permission: 'release:run',
  input: ById,
  output: ReleaseView,
  handler: ({ id }, context) => moveRun(context, id, 'running', 'cancelled'),
});

export const resumeSandbox = operation({
  name: 'sandbox.resume',
  summary: 'Go on with a cancelled run, from where it stopped',
  route: 'POST /releases/{id}/sandbox/resume',
  permission: 'release:run',
  input: ById,
  output: ReleaseView,
  status: 202,
  handler: ({ id }, context) => moveRun(context, id, 'cancelled', 'running'),
});
