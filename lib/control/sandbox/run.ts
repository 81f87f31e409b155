import pLimit from 'p-limit';
import type { SandboxRun } from '@/lib/adapters/database/generated/client';
import type { Answer } from '@/lib/domain/sandbox/answer';
import type { Question } from '@/lib/domain/sandbox/question';
import { findRelease } from '../releases/store';
import type { Services } from '../services';
import { answerKey, ask, graded } from './ask';
import { finish } from './finish';
import { benchOf } from './plan';
import { resumable, type Shift } from './resumable';
import { releaseOf } from './status';

/** A judge that has failed this often, and never answered, is spared the rest of the sample. */
const MOST_MISSES = 3;

/** From the case, so that an answer to a question that has just been erased is dropped. */
const STORE_ANSWER = `
  INSERT INTO "SandboxAnswer" ("runId", position, side, key, answer)
  SELECT "runId", position, $3, $4, $5 FROM "SandboxCase" WHERE "runId" = $1 AND position = $2 FOR KEY SHARE
  ON CONFLICT ("runId", position, side) DO UPDATE SET key = $4, answer = $5`;

type Sides = Awaited<ReturnType<typeof benchOf>>;

async function unfinished({ db }: Services, runId: string, { candidate, live }: Sides) {
  const cases = await db.sandboxCase.findMany({
    where: { runId },
    select: { position: true, question: true },
    orderBy: { position: 'asc' },
  });
  const answers = await db.sandboxAnswer.findMany({ where: { runId } });
  const stored = new Map(answers.map(({ position, side, answer }) => [side + position, JSON.parse(answer) as Answer]));
  return cases.flatMap(({ position, question }) =>
    Object.entries({ candidate, live }).flatMap(([side, bundle]) => {
      const answer = stored.get(side + position);
      if (!bundle || (answer && (!answer.toGrade || answer.triedIn === runId))) return [];
      return [{ position, side, bundle, answer, question: JSON.parse(question) as Question }];
    }),
  );
}

/** Each answer and each grade is stored as it comes, so a run that is cut off repeats no finished call. */
export async function answerAll(services: Services, run: SandboxRun, sides: Sides, { signal, each }: Shift) {
  const { bench } = sides;
  const calling = pLimit(run.concurrency);
  const judged = { grades: 0, misses: 0 };

  async function grade(question: Question, answer: Answer): Promise<Answer> {
    const givenUp = !judged.grades && judged.misses >= MOST_MISSES && !question.checks.rubric;
    const result = givenUp ? answer : await graded(services, bench, question, answer);
    judged[result.grade ? 'grades' : 'misses']++;
    return { ...result, triedIn: run.id };
  }

  // More are under way than may call a model, so that the next call never waits for the database.
  return each(await unfinished(services, run.id, sides), 2 * run.concurrency, async (item) => {
    const { position, side, bundle, question } = item;
    async function store(call: () => Promise<Answer>) {
      const answer = await calling(() => (signal.aborted ? undefined : call()));
      if (!answer || (signal.aborted && answer.failure)) return;
      const key = answer.failure ? null : answerKey(bench, bundle.fingerprint, question);
      await services.db.pool.query(STORE_ANSWER, [run.id, position, side, key, JSON.stringify(answer)]);
      return answer;
    }
    const answer = item.answer ?? (await store(() => ask(services, bench, bundle, question, signal)));
    if (answer?.toGrade) await store(() => grade(question, answer));
  });
}

export const { run: runSandbox, revive: reviveSandboxRuns } = resumable(
  'sandbox',
  'SandboxRun',
  async (id, shift, services) => {
    const { db } = services;
    const run = await db.sandboxRun.findUniqueOrThrow({ where: { id } });
    const filed = releaseOf(run);
    const release = await findRelease(db, run.project, filed.id);
    if (!filed.isRetest && release.state !== 'review')
      return void (await db.sandboxRun.update({ where: { id }, data: { state: 'cancelled' } }));
    const sides = await benchOf(services, release, run.baseline);
    if (await answerAll(services, run, sides, shift)) await finish(services, release, run, sides);
  },
);
