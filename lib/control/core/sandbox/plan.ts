import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { IS_WHOLE } from '@/lib/control/core/ratios/sample';
import { type Deployment, deploymentOf, findInState } from '@/lib/control/core/releases/store';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import { referencesFor } from '@/lib/domain/sandbox/drift';
import { judgeOf } from '@/lib/domain/sandbox/grade';
import { casesOf, type Question, realQuestionOf, smokeQuestionsOf } from '@/lib/domain/sandbox/question';
import type { Schema } from '@/lib/domain/sandbox/sample-input';
import { Flag } from '@/lib/domain/scalars';
import { DAY_MS } from '@/lib/domain/time';
import { loadBundle } from '@/lib/serving/bundles/load';
import { readRows } from '@/lib/serving/corpora/rows';
import { task } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { answerKey, chooseJudge, questionHash, type SandboxSetup } from './ask';
import { DEFAULT_CONCURRENCY } from './resumable';

const RECENT_TURNS = 5000;
const RECENT_DAYS = 30;
const REUSE_DAYS = 7;
const MOST_GRADED = 200;

const Whole = z.coerce.number<number>().int();

export const RunOptions = z.object({
  sample: Whole.min(0).max(1000).default(100).describe('How many recent real conversations to replay'),
  concurrency: Whole.min(1).max(64).default(DEFAULT_CONCURRENCY).describe('The most model calls at once'),
  judge: Flag.default(true).describe('Whether a model grades a sample for unsupported claims and quality'),
  reuse: Flag.default(true).describe("Whether live's answers from the last week's runs are used again"),
});
export const Retest = Flag.default(false).describe('A run of a release that is served already, beside its own report');
type RunOptions = z.output<typeof RunOptions>;

type Origin = { requestId: string; user: string | null; conversation: string | null; saidAt: Date };
type Planned = { question: Question; origin?: Origin };

/** One turn from each of some recent conversations. The draw is by hash, so that later runs can reuse answers. */
async function sampleTraffic(
  db: Database,
  { project, environment, prompt }: Deployment,
  size: number,
): Promise<Planned[]> {
  const turns = await db.$queryRaw<(Origin & { channel: string; trace: string })[]>`
    WITH recent AS (
      SELECT "requestId", "startedAt", md5(concat("user", '/', coalesce(conversation, "requestId"))) AS draw FROM "Turn"
      WHERE project = ${project} AND prompt = ${prompt} AND environment = ${environment} AND error IS NULL
        AND question <> '' AND ${IS_WHOLE} AND "startedAt" > ${new Date(Date.now() - RECENT_DAYS * DAY_MS)}
      ORDER BY "startedAt" DESC LIMIT ${RECENT_TURNS}
    ), drawn AS (SELECT DISTINCT ON (draw) * FROM recent ORDER BY draw, md5("requestId") LIMIT ${size})
    SELECT "requestId", "startedAt" AS "saidAt", "user", conversation, channel, trace
    FROM drawn JOIN "Turn" USING ("requestId", "startedAt") ORDER BY draw`;
  return turns.map(({ channel, trace, ...origin }) => ({
    origin,
    question: realQuestionOf(JSON.parse(trace), { user: origin.user ?? undefined, channel: channel || undefined }),
  }));
}

type Sources = { deployment: Deployment; sample: number; cases?: string; others?: string; schema: Schema };

export const pickQuestions = task({
  name: 'sandbox.questions',
  async run({ deployment, sample, cases, others, schema }: Sources, db) {
    const rows = async (fingerprint?: string) => (fingerprint ? readRows(db, deployment.project, fingerprint) : []);
    const { questions, skipped } = casesOf(await rows(cases), schema);
    const real = sample ? await sampleTraffic(db, deployment, sample) : [];
    const written = questions.length || real.length ? questions : smokeQuestionsOf(await rows(others), schema);
    return { skipped, planned: [...written.map((question): Planned => ({ question })), ...real] };
  },
});

export function caseSourcesOf({ prompt, lock }: Bundle) {
  const pinned = (corpus?: string) => (corpus === undefined ? undefined : lock.corpora[corpus]);
  const others = pinned(prompt.examples?.corpus ?? prompt.knowledge?.corpus);
  return { cases: pinned(prompt.cases), others, schema: (prompt.input_schema?.json ?? {}) as Schema };
}

/** Every case with a rubric, and a sample of the rest that stays the same from run to run. */
function chooseGraded(questions: Question[], sampled: boolean) {
  const drawn = new Set(sampled ? questions.map(questionHash).sort().slice(0, MOST_GRADED) : []);
  for (const question of questions) {
    question.judged = drawn.has(questionHash(question));
    question.graded = !!question.checks.rubric || question.judged;
  }
}

type Candidate = Deployment & { bundle: string };

export async function setupOf(services: Services, release: Candidate, baseline?: string | null) {
  const { project, environment } = release;
  const candidate = await loadBundle(services, project, release.bundle);
  const live = baseline ? await loadBundle(services, project, baseline) : undefined;
  const setup: SandboxSetup = { project, environment, judge: chooseJudge(candidate, live) };
  const judged = (await readDefinitions(services.db, project)).filter(
    (one) => one.judge && appliesTo(one, release.prompt),
  );
  return { setup, candidate, live, judged, judgeModel: (setup.judge && judgeOf(setup.judge.prompt)) ?? null };
}

export type Sides = Awaited<ReturnType<typeof setupOf>>;

export const reusableSince = () => new Date(Date.now() - REUSE_DAYS * DAY_MS);

/** What a run would ask now. `keys` are those of live's answers, where they may be reused. Null is against nothing. */
export async function planRun(
  services: Services,
  release: Candidate,
  { sample, judge, reuse }: RunOptions,
  against?: string | null,
) {
  const baseline = against === undefined ? (await findInState(services.db, release, 'live'))?.bundle : against;
  const sides = await setupOf(services, release, baseline);
  const { setup, candidate } = sides;
  await services.ports.recorder.flush?.();
  const picked = await services.offload(pickQuestions, {
    deployment: deploymentOf(release),
    sample,
    ...caseSourcesOf(candidate),
  });
  const questions = picked.planned.map(({ question }) => question);
  if (setup.judge) chooseGraded(questions, judge);
  const keys = baseline && reuse ? questions.map((question) => answerKey(setup, baseline, question)) : [];
  return { ...picked, ...sides, questions, keys };
}

/** Without an expected reply, drift is measured from the examples that are approved already, if any are. */
export function withReferenceReplies(question: Question, { prompt, retrievers }: Bundle): Question {
  if (question.references.length || !prompt.examples) return question;
  return { ...question, references: referencesFor(question.text, retrievers.get(prompt.examples.corpus)) };
}
