import { z } from 'zod';
import { ById, Position } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { filedUnder } from '@/lib/control/core/releases/sandbox-status';
import { findInState, findReachable } from '@/lib/control/core/releases/store';
import { may } from '@/lib/domain/access/permissions';
import { isInstruction, textOf } from '@/lib/domain/conversation/message';
import { notFound } from '@/lib/domain/problem';
import { Variable, variablesOf } from '@/lib/domain/prompt/variables';
import { keyOfNumber } from '@/lib/domain/ratio/ratio';
import { changeOf } from '@/lib/domain/sandbox/checks';
import { SandboxReport } from '@/lib/domain/sandbox/report';
import { Flag } from '@/lib/domain/scalars';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadVersion } from '@/lib/serving/bundles/versions';
import { Estimate, estimate, gradeUsage, type PlannedCalls, usualUsage, verdictUsage } from './estimate';
import { planRun, Retest, RunOptions, reusableSince } from './plan';
import { readResults } from './results';

const REPLIES_SHOWN = 20;
const CasesOnly = Flag.default(false).describe(
  'Leaves out the replies to real conversations, as a printed report does',
);

const AnswerView = z.object({
  reply: z.string(),
  actions: z.array(z.string()),
  outcome: z.enum(['passed', 'failed', 'unchecked', 'could_not_run']),
  failure: z.string().nullable(),
  faults: z.array(z.string()),
  unsupported: z.string().nullable().describe("The judge's reason, if it found an unsupported claim"),
});

export const SandboxReply = z.object({
  rank: z.int(),
  source: z.enum(['case', 'real', 'smoke']),
  row: z.int().optional(),
  requestId: z.string().nullable(),
  topic: z.string().optional(),
  history: z.array(z.object({ role: z.string(), text: z.string() })),
  question: z.string(),
  expected: z.string().optional(),
  change: z.enum(['worse', 'better', 'same']),
  candidate: AnswerView,
  live: AnswerView.nullable(),
});

export async function finishedRun(context: Context, id: string, retest: boolean) {
  await findReachable(context, id);
  const run = await context.db.sandboxRun.findFirst({
    where: { releaseId: filedUnder(id, retest), state: 'finished' },
  });
  if (!run) throw notFound({ en: 'finished sandbox run of release', zh: '此发布已完成的沙盒测试' }, id);
  return run;
}

export async function readSandboxReplies(
  { db, actor, locale }: Context,
  runId: string,
  take: number,
  after = 0,
  casesOnly = false,
) {
  const readable = !casesOnly && may(actor, 'conversation:read') ? {} : { requestId: null };
  const where = { runId, rank: { gt: after }, ...readable };
  return (await readResults(db, { where, orderBy: { rank: 'asc' }, take })).map((result) => {
    const { question, candidate, live, rank, requestId } = result;
    const view = ({ reply, actions, outcome, failure, faults, grade }: typeof candidate) => ({
      reply,
      actions,
      outcome,
      failure: failure?.cause[locale] ?? null,
      faults: faults.map(({ message }) => message[locale]),
      unsupported: grade?.unsupported ? grade.reason : null,
    });
    const { source, row, topic, expected, text, input } = question;
    return {
      ...{ rank: rank ?? 0, source, row, requestId, topic, expected },
      history: question.history
        .filter((message) => !isInstruction(message))
        .map((message) => ({ role: message.role, text: textOf(message) })),
      question: text || Object.values(input ?? {}).join(' · '),
      change: changeOf(live?.outcome, candidate.outcome),
      candidate: view(candidate),
      live: live ? view(live) : null,
    } as const;
  });
}

export const getSandboxReport = operation({
  name: 'sandbox.report',
  summary: "The report of a release's last finished run, with the replies that differ most",
  route: 'GET /releases/{id}/sandbox',
  permission: 'project:read',
  input: ById.extend({ retest: Retest, casesOnly: CasesOnly }),
  output: SandboxReport.extend({ finishedAt: Moment.nullable(), replies: z.array(SandboxReply) }),
  async handler({ id, retest, casesOnly }, context) {
    const { report, finishedAt, id: runId } = await finishedRun(context, id, retest);
    return {
      ...(report as SandboxReport),
      finishedAt,
      replies: await readSandboxReplies(context, runId, REPLIES_SHOWN, 0, casesOnly),
    };
  },
});

export const listSandboxReplies = operation({
  name: 'sandbox.replies',
  summary: 'Every reply of that run, the most telling first. Real conversations need conversation:read.',
  route: 'GET /releases/{id}/sandbox/replies',
  permission: 'project:read',
  input: ById.extend({ retest: Retest, casesOnly: CasesOnly, ...paging, cursor: Position }),
  output: listOf(SandboxReply),
  async handler({ id, retest, casesOnly, limit, cursor }, context) {
    const run = await finishedRun(context, id, retest);
    return pageOf(await readSandboxReplies(context, run.id, limit + 1, cursor, casesOnly), limit, ({ rank }) =>
      String(rank),
    );
  },
});

export const estimateSandbox = operation({
  name: 'sandbox.estimate',
  summary: 'What a run would ask, and about what it would cost',
  route: 'GET /releases/{id}/sandbox/estimate',
  permission: 'release:run',
  input: ById.extend(RunOptions.shape),
  output: Estimate.extend({
    cases: z.int(),
    skipped: z.int().describe('Cases past the limit of a run'),
    conversations: z.int(),
    reused: z.int(),
    judge: z.string().nullable(),
  }),
  async handler({ id, ...options }, context) {
    const release = await findReachable(context, id);
    const {
      questions,
      skipped,
      keys,
      setup,
      candidate,
      live,
      judged,
      judgeModel: judge,
    } = await planRun(context, release, options);
    const verdicts = judged.map(({ number }) => `%"${keyOfNumber(number)}":%`);
    const stored = await context.db.$queryRaw<{ key: string; isJudged: boolean }[]>`
      SELECT key, bool_or(answer LIKE ALL(${verdicts}::text[])) AS "isJudged" FROM "SandboxAnswer"
      WHERE key = ANY(${keys}::text[]) AND "answeredAt" > ${reusableSince()} GROUP BY key`;
    const reusable = new Map(stored.map(({ key, isJudged }) => [key, isJudged]));
    const fresh = questions.filter((_, at) => !reusable.has(keys[at] ?? ''));
    const unjudged = questions.filter((_, at) => !reusable.get(keys[at] ?? ''));
    const calls: PlannedCalls[] = [];
    for (const [bundle, toAsk, toJudge] of [
      [candidate, questions, questions] as const,
      [live, fresh, unjudged] as const,
    ]) {
      if (!bundle) continue;
      const usage = await usualUsage(context, setup, bundle, toAsk.length ? toAsk : toJudge);
      calls.push({ model: bundle.prompt.model.use, count: toAsk.length, usage });
      if (!judge) continue;
      calls.push({ model: judge, count: toAsk.filter(({ graded }) => graded).length, usage: gradeUsage(usage) });
      const sample = judged.length ? toJudge.filter((question) => question.judged) : [];
      calls.push({ model: judge, count: sample.length, usage: verdictUsage(judged, sample, usage) });
    }
    const from = (wanted: string) => questions.filter(({ source }) => source === wanted).length;
    const sizes = { cases: from('case'), conversations: from('real'), reused: questions.length - fresh.length };
    return { ...(await estimate(context, context.project, calls)), ...sizes, skipped, judge };
  },
});

export const listReleaseVariables = operation({
  name: 'sandbox.variables',
  summary: "The values that a release's prompts and live's read, for trying questions of one's own",
  route: 'GET /releases/{id}/variables',
  permission: 'project:read',
  input: ById,
  output: listOf(Variable),
  async handler({ id }, context) {
    const { db, project } = context;
    const release = await findReachable(context, id);
    const bundles = [release.bundle, (await findInState(db, release, 'live'))?.bundle ?? []].flat();
    const locks = await Promise.all(bundles.map((bundle) => loadLock(db, project, bundle)));
    const versions = locks.flatMap(({ prompts }) => Object.values(prompts).map((pin) => loadVersion(db, project, pin)));
    return { items: variablesOf(await Promise.all(versions)), next: null };
  },
});
