import { z } from 'zod';
import { similarity } from '@/lib/domain/detectors';
import { notFound } from '@/lib/domain/problem';
import { requireState } from '@/lib/domain/release/machine';
import { type Question, sampleOf } from '@/lib/domain/sandbox/question';
import { type Answer, type Compared, changeOf, passes, Report } from '@/lib/domain/sandbox/report';
import { audit } from '../audit/audit';
import { type Context, operation } from '../operation';
import { Moment } from '../paging';
import { loadBundle } from '../prompts/bundles';
import { ById } from '../releases/fields';
import { changeRelease, findInState, findReachable, subjectOf } from '../releases/store';
import { viewRelease } from '../releases/view';
import { ReleaseView } from '../releases/view-schema';
import { pickQuestions, readResults, runSandbox } from './run';

const MOST_SHOWN = 20;

async function questionsFor(context: Context, bundle: string) {
  const { project } = context;
  const { prompt, lock } = await loadBundle(context, project, bundle);
  const pinned = (corpus?: string) => (corpus === undefined ? undefined : lock.corpora[corpus]);
  const input = sampleOf({ type: 'object', ...prompt.input_schema?.json }) as Question['input'];
  const others = pinned(prompt.examples?.corpus ?? prompt.knowledge?.corpus);
  return context.offload(pickQuestions, { project, cases: pinned(prompt.cases), others, input });
}

export const startSandbox = operation({
  name: 'sandbox.start',
  summary: 'Run the candidate and the live bundle on the same questions. A new report voids the signatures.',
  route: 'POST /releases/{id}/sandbox',
  permission: 'release:run',
  input: ById,
  output: ReleaseView,
  status: 202,
  async handler({ id }, context) {
    const questions = await questionsFor(context, (await findReachable(context, id)).bundle);
    const runId = await changeRelease(context, id, async (tx, release) => {
      requireState(release, 'review');
      if (await tx.sandboxRun.findFirst({ where: { releaseId: id, state: 'running' } })) return;
      const { project, bundle } = release;
      const baseline = (await findInState(tx, release, 'live'))?.bundle;
      const total = questions.length;
      const run = await tx.sandboxRun.create({ data: { project, releaseId: id, bundle, baseline, total } });
      await tx.sandboxCase.createMany({
        data: questions.map((question, position) => ({ runId: run.id, position, question: JSON.stringify(question) })),
      });
      await audit(tx, context, { action: 'release.sandbox_started', subject: subjectOf(release), after: { total } });
      return run.id;
    });
    if (runId) await context.enqueue(runSandbox, { runId });
    return viewRelease(context, id);
  },
});

const AnswerView = z.object({
  reply: z.string(),
  actions: z.array(z.string()),
  passed: z.boolean(),
  failure: z.string().nullable(),
});

/** What got worse first, then what could not run, then the replies that differ most. */
function interestOf(result: Compared) {
  const { candidate, live } = result;
  return (
    4 * Number(changeOf(result) === 'worse') +
    2 * Number(!!candidate.failure) -
    similarity(candidate.reply, live?.reply ?? '')
  );
}

export const getSandboxReport = operation({
  name: 'sandbox.report',
  summary: "The report of a release's last finished run, with the replies that differ most",
  route: 'GET /releases/{id}/sandbox',
  permission: 'project:read',
  input: ById,
  output: Report.extend({
    finishedAt: Moment.nullable(),
    replies: z.array(
      z.object({
        question: z.string(),
        expected: z.string().optional(),
        change: z.enum(['worse', 'better', 'same']),
        candidate: AnswerView,
        live: AnswerView.nullable(),
      }),
    ),
  }),
  async handler({ id }, context) {
    const { db, locale } = context;
    await findReachable(context, id);
    const run = await db.sandboxRun.findFirst({
      where: { releaseId: id, state: 'finished' },
      orderBy: { startedAt: 'desc' },
    });
    if (!run) throw notFound({ en: 'finished sandbox run of release', zh: '此发布已完成的沙盒测试' }, id);
    const ranked = (await readResults(db, run.id)).map((result) => ({ result, interest: interestOf(result) }));
    const replies = ranked
      .sort((one, other) => other.interest - one.interest)
      .slice(0, MOST_SHOWN)
      .map(({ result }) => {
        const { question, candidate, live } = result;
        const view = (answer: Answer) => ({
          ...answer,
          passed: passes(question, answer),
          failure: answer.failure?.cause[locale] ?? null,
        });
        const sides = { candidate: view(candidate), live: live ? view(live) : null };
        return { question: question.text, expected: question.expected, change: changeOf(result), ...sides } as const;
      });
    return { ...(run.report as Report), finishedAt: run.finishedAt, replies };
  },
});
