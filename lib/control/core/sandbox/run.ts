import pLimit from 'p-limit';
import type { SandboxRun } from '@/lib/adapters/database/generated/client';
import { askJudge } from '@/lib/control/core/judge/ask';
import { releaseOf } from '@/lib/control/core/releases/sandbox-status';
import { type BundleAnswer, MOST_ATTEMPTS } from '@/lib/domain/sandbox/answer';
import { awaitingVerdict, byKey, turnOf } from '@/lib/domain/sandbox/own-ratios';
import type { Question } from '@/lib/domain/sandbox/question';
import { toAskAgain } from '@/lib/domain/sandbox/report';
import { task } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { findRelease } from '../releases/store';
import { answerKey, askQuestion, gradeAnswer } from './ask';
import { awaitEmbeddings } from './embeddings';
import { finishRun } from './finish';
import { type Sides, setupOf } from './plan';
import { readResults, sideOf } from './results';
import { resumable, type WorkSlice } from './resumable';

/** A judge that has failed this often, and never answered, is spared the rest of the sample. */
const MOST_MISSES = 3;
const newAttempts = () => ({ answers: 0, misses: 0 });
const isHopeless = ({ answers, misses }: ReturnType<typeof newAttempts>) => !answers && misses >= MOST_MISSES;

/** From the case, so that an answer to a question that has just been erased is dropped. */
const STORE_ANSWER = `
  INSERT INTO "SandboxAnswer" ("runId", position, side, key, answer)
  SELECT "runId", position, $3, $4, $5 FROM "SandboxCase" WHERE "runId" = $1 AND position = $2 FOR KEY SHARE
  ON CONFLICT ("runId", position, side) DO UPDATE SET key = $4, answer = $5`;

export const findWorse = task({
  name: 'sandbox.worse',
  run: async (runId: string, db) =>
    toAskAgain(await readResults(db, { where: { runId } })).map(({ position }) => position),
});

const needsGrade = (runId: string, { toGrade, triedIn }: BundleAnswer) => !!toGrade && triedIn !== runId;

const needsVerdicts = (runId: string, judged: Sides['judged'], question: Question, answer: BundleAnswer) =>
  answer.judging?.run !== runId && awaitingVerdict(judged, question, answer).length > 0;

async function unfinished(
  { db }: Services,
  runId: string,
  { candidate, live, judged }: Sides,
  asking: number,
  only?: number[],
) {
  const where = { runId, ...(only && { position: { in: only } }) };
  const cases = await db.sandboxCase.findMany({
    where,
    select: { position: true, question: true },
    orderBy: { position: 'asc' },
  });
  const answers = await db.sandboxAnswer.findMany({ where });
  const stored = new Map(
    answers.map(({ position, side, answer }) => [`${position} ${side}`, JSON.parse(answer) as BundleAnswer]),
  );
  return cases.flatMap(({ position, ...row }) =>
    Object.entries({ candidate, live }).flatMap(([name, bundle]) => {
      const side = sideOf(name, asking);
      const answer = stored.get(`${position} ${side}`);
      if (!bundle) return [];
      const question: Question = JSON.parse(row.question);
      // Asked again, only its checks matter.
      if (asking) Object.assign(question, { graded: !!question.checks.rubric, judged: false });
      if (answer && !needsGrade(runId, answer) && !needsVerdicts(runId, judged, question, answer)) return [];
      return [{ position, side, bundle, answer, question, asking }];
    }),
  );
}

/** Each answer and each grade is stored as it comes, so a run that is cut off repeats no finished call. */
export async function answerAll(services: Services, run: SandboxRun, sides: Sides, slice: WorkSlice) {
  const { setup, candidate, live, judged, judgeModel } = sides;
  const { signal, each } = slice;
  if (!(await awaitEmbeddings(services, run.project, live ? [candidate, live] : [candidate], slice))) return false;
  const calling = pLimit(run.concurrency);
  const [grading, judging] = [newAttempts(), newAttempts()];

  async function grade(question: Question, answer: BundleAnswer): Promise<BundleAnswer> {
    const givenUp = isHopeless(grading) && !question.checks.rubric;
    const result = givenUp ? answer : await gradeAnswer(services, setup, question, answer);
    grading[result.grade ? 'answers' : 'misses']++;
    return { ...result, triedIn: run.id };
  }

  async function judgeRatios(question: Question, answer: BundleAnswer): Promise<BundleAnswer> {
    if (!judgeModel || isHopeless(judging)) return { ...answer, judging: { run: run.id } };
    const asking = { project: run.project, model: judgeModel, definitions: awaitingVerdict(judged, question, answer) };
    const { verdicts, cost } = await askJudge(services.ports.models, asking, turnOf(question, answer));
    judging[verdicts.length ? 'answers' : 'misses']++;
    return { ...answer, measures: { ...answer.measures, ...byKey(verdicts) }, judging: { run: run.id, cost } };
  }

  async function work(item: Awaited<ReturnType<typeof unfinished>>[number]) {
    const { position, side, bundle, question, asking } = item;
    async function store(call: () => Promise<BundleAnswer>) {
      const answer = await calling(() => (signal.aborted ? undefined : call()));
      if (!answer || (signal.aborted && answer.failure)) return;
      const key = answer.failure || asking ? null : answerKey(setup, bundle.fingerprint, question);
      await services.db.pool.query(STORE_ANSWER, [run.id, position, side, key, JSON.stringify(answer)]);
      return answer;
    }
    const answer = item.answer ?? (await store(() => askQuestion(services, setup, bundle, question, signal)));
    const graded = answer && needsGrade(run.id, answer) ? await store(() => grade(question, answer)) : answer;
    if (graded && needsVerdicts(run.id, judged, question, graded)) await store(() => judgeRatios(question, graded));
  }

  // What got worse is asked again, to tell a break from chance.
  for (let asking = 0; asking < (live ? MOST_ATTEMPTS : 1); asking++) {
    const worse = asking ? await services.offload(findWorse, run.id) : undefined;
    if (worse?.length === 0) break;
    const items = await unfinished(services, run.id, sides, asking, worse);
    // More are under way than may call a model, so that the next call never waits for the database.
    if (!(await each(items, 2 * run.concurrency, work))) return false;
  }
  return true;
}

export const { run: runSandbox, revive: reviveSandboxRuns } = resumable(
  'sandbox',
  'SandboxRun',
  async (id, slice, services) => {
    const { db } = services;
    const run = await db.sandboxRun.findUniqueOrThrow({ where: { id } });
    const filed = releaseOf(run);
    const release = await findRelease(db, run.project, filed.id);
    if (!filed.isRetest && release.state !== 'review')
      return void (await db.sandboxRun.update({ where: { id }, data: { state: 'cancelled' } }));
    const sides = await setupOf(services, release, run.baseline);
    if (await answerAll(services, run, sides, slice)) await finishRun(services, release, run, sides);
  },
);
