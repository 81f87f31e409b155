import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { withAuthors } from '@/lib/control/base/access/people';
import { audit } from '@/lib/control/base/audit/audit';
import { ById } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging, rowsAfter } from '@/lib/control/base/paging';
import { definitionsFor, readFigures } from '@/lib/control/core/ratios/figures';
import { pinsOf } from '@/lib/control/core/releases/contents';
import { planRun, RunOptions } from '@/lib/control/core/sandbox/plan';
import { readSandboxReplies, SandboxReply } from '@/lib/control/core/sandbox/report-operations';
import { releasedLease } from '@/lib/control/core/sandbox/resumable';
import { caseRowsOf, createRun } from '@/lib/control/core/sandbox/run-operations';
import { compareLive, LiveMeasure } from '@/lib/domain/lineage/live-measures';
import { notFound, Problem } from '@/lib/domain/problem';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { differences, Pin } from '@/lib/domain/release/changes';
import { SandboxReport } from '@/lib/domain/sandbox/report';
import { loadLock } from '@/lib/serving/bundles/load';
import { bundleOfSide, ComparisonSide, runComparison } from './comparison';
import { chosenEnvironment, InEnvironment } from './fields';

const MOST_REPLIES = 50;

const Summary = z.object({
  id: z.string(),
  prompt: z.string(),
  environment: z.string(),
  state: z.string().pipe(z.enum(['running', 'cancelled', 'finished'])),
  fromBundle: z.string(),
  toBundle: z.string(),
  fromRevision: z.int(),
  toRevision: z.int(),
  startedAt: Moment,
});
async function findComparison(context: Context, id: string) {
  const found = await context.db.comparison.findFirst({ where: { id, project: context.project } });
  if (!found) throw notFound({ en: 'upgrade report', zh: '升级报告' }, id);
  await requireEnvironment(context, found.environment);
  return found;
}

export const startComparison = operation({
  name: 'comparisons.start',
  summary: 'Start an upgrade report: two versions of a prompt on the cases of the second, and on real conversations',
  route: 'POST /comparisons',
  permission: 'playground:run',
  input: InEnvironment.extend({ prompt: z.string(), from: ComparisonSide, to: ComparisonSide, ...RunOptions.shape }),
  output: Summary,
  status: 202,
  async handler({ prompt, from, to, environment, ...options }, context) {
    const { db, project, actor } = context;
    const deployment = { project, prompt, environment: await chosenEnvironment(context, environment) };
    const before = await bundleOfSide(context, deployment, from);
    const after = await bundleOfSide(context, deployment, to);
    if (before.bundle === after.bundle)
      throw new Problem(422, 'same_bundle', {
        cause: { en: 'These two have the same content.', zh: '这两个版本的内容完全相同。' },
        fix: { en: 'Choose two that differ.', zh: '请选择两个不同的版本。' },
      });
    const plan = await planRun(context, { ...deployment, bundle: after.bundle }, options, before.bundle);
    const [rows, id] = [await caseRowsOf(plan), randomUUID()];
    const sides = {
      fromBundle: before.bundle,
      toBundle: after.bundle,
      fromRevision: before.revision,
      toRevision: after.revision,
    };
    const comparison = await db.$transaction(async (tx) => {
      const run = { id, project, releaseId: id, state: 'comparison', concurrency: options.concurrency };
      await createRun(tx, run, plan, rows);
      const created = await tx.comparison.create({ data: { id, ...deployment, ...sides, authorId: actor.userId } });
      await audit(tx, context, { action: 'prompt.compared', subject: `prompt:${prompt}`, after: { id, ...sides } });
      return created;
    });
    await context.enqueue(runComparison, { id });
    return comparison;
  },
});

export const cancelComparison = operation({
  name: 'comparisons.cancel',
  summary: 'Stop an upgrade report that is still running',
  route: 'POST /comparisons/{id}/cancel',
  permission: 'playground:run',
  input: ById,
  output: Summary,
  async handler({ id }, context) {
    await findComparison(context, id);
    const data = { state: 'cancelled', ...releasedLease() };
    await context.db.comparison.updateMany({ where: { id, state: 'running' }, data });
    return findComparison(context, id);
  },
});

export const listComparisons = operation({
  name: 'comparisons.list',
  summary: 'Upgrade reports, the latest first',
  route: 'GET /comparisons',
  permission: 'project:read',
  input: z.object({ prompt: z.string().optional(), ...paging }),
  output: listOf(Summary.extend({ author: z.string() })),
  async handler({ prompt, limit, cursor }, { db, project, actor }) {
    const found = await db.comparison.findMany({
      where: { project, prompt, environment: actor.key?.environment },
      orderBy: [{ startedAt: 'desc' }, { id: 'asc' }],
      ...rowsAfter(cursor, limit),
    });
    return pageOf(await withAuthors(db, found), limit, ({ id }) => id);
  },
});

export const getComparison = operation({
  name: 'comparisons.get',
  summary: 'An upgrade report. In `report` and `replies`, "live" is the first version and "candidate" the second.',
  route: 'GET /comparisons/{id}',
  permission: 'project:read',
  input: ById,
  output: Summary.extend({
    done: z.int(),
    total: z.int(),
    changes: z.array(Pin.pick({ kind: true, id: true }).extend({ from: Pin.optional(), to: Pin.optional() })),
    report: SandboxReport.nullable(),
    replies: z.array(SandboxReply),
    traffic: z.object({ fromTurns: z.int(), toTurns: z.int(), measures: z.array(LiveMeasure) }),
  }),
  async handler({ id }, context) {
    const { db, project, ports } = context;
    const comparison = await findComparison(context, id);
    const { prompt, environment, fromBundle, toBundle } = comparison;
    await ports.recorder.flush?.();
    const pins = async (bundle: string) => pinsOf(db, project, await loadLock(db, project, bundle));
    const figures = async (bundle: string) =>
      (await readFigures(db, { project, prompt, environment, bundle, from: 0, to: Date.now() + 1 }))[0];
    const [before, after] = await Promise.all([figures(fromBundle), figures(toBundle)]);
    const measures = compareLive(ratiosOf(await definitionsFor(db, { project, prompt })), before, after);
    return {
      ...comparison,
      done: await db.sandboxAnswer.count({ where: { runId: id, side: 'candidate' } }),
      total: (await db.sandboxRun.findUniqueOrThrow({ where: { id } })).total,
      changes: differences(await pins(fromBundle), await pins(toBundle)),
      replies: await readSandboxReplies(context, id, MOST_REPLIES),
      traffic: { fromTurns: before?.turns ?? 0, toTurns: after?.turns ?? 0, measures },
    };
  },
});
