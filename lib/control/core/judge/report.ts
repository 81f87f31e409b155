import { z } from 'zod';
import { type Context, operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { may } from '@/lib/domain/access/permissions';
import { parseJson } from '@/lib/domain/json';
import { ratesOf, sizeOf } from '@/lib/domain/judge/strata';
import type { Problem } from '@/lib/domain/problem';
import { sum } from '@/lib/domain/statistics/averages';
import { DAY_MS } from '@/lib/domain/time';
import { BudgetView, viewBudget } from './budget-operations';
import { type ArmStratum, findJudged, keyOfArm, readStrata } from './strata';
import { judgesOf, withJudges } from './turns';
import { AgreementView, Estimate, readAgreements } from './views';

const MOST_ARMS = 12;
const LATEST_TRIES = 20;
const MOST_PLACES = 50;

const Rates = z.object({
  verdicts: z.int(),
  labels: z.int().describe('Those that the queue drew'),
  judged: z.number().describe("The judge's own rate, weighed by traffic"),
  corrected: Estimate.nullable().describe('As people would find it, with a 95% interval'),
});

const ArmRates = Rates.extend({
  environment: z.string(),
  prompt: z.string(),
  bundle: z.string().describe('Empty for calls that were passed through'),
  release: z.object({ number: z.int(), state: z.string() }).optional(),
});

const Failure = z.object({
  model: z.string(),
  code: z.string().describe('"unreadable", or the code of the problem'),
  cause: z.string().optional().describe('It may quote a customer, so it needs conversation:read'),
  fix: z.string().optional(),
  failed: z.int(),
  tries: z.int(),
});

const Report = z.object({
  number: z.int(),
  sentence: z.string(),
  state: z
    .enum(['judging', 'off', 'spent', 'failing', 'no_model', 'no_turns'])
    .describe('Why nothing is judged, if so. "no_model": only the practice model serves these turns.'),
  failure: Failure.optional().describe('The latest call that gave no verdict, and how many of the latest gave none'),
  budget: BudgetView,
  seen: z.object({ verdicts: z.int(), flagged: z.int(), turns: z.int(), since: Moment }),
  backlog: z.object({ done: z.int(), total: z.int() }).nullable().describe('While past or labelled turns wait'),
  agreement: AgreementView,
  otherJudges: z.array(AgreementView).describe('Other models that judge it for some prompts'),
  overall: Rates,
  arms: z.array(ArmRates).describe('Those being served first'),
});

async function readFailure({ db, actor, locale }: Context, number: number) {
  const latest = await db.judgement.findMany({
    where: { number, askedAt: { not: null }, environment: actor.key?.environment },
    orderBy: { askedAt: 'desc' },
    take: LATEST_TRIES,
  });
  const failed = latest.filter(({ failure }) => failure);
  if (!failed[0]) return {};
  const { model, failure: code, reason } = failed[0];
  const { cause, fix } = (parseJson(reason ?? '') ?? {}) as Partial<Problem['details']>;
  const told = { cause: may(actor, 'conversation:read') ? cause?.[locale] : undefined, fix: fix?.[locale] };
  return {
    failure: { model, code: code ?? '', ...told, failed: failed.length, tries: latest.length },
    isFailing: latest.slice(0, 3).every(({ failure }) => failure),
  };
}

async function readBacklog({ db }: Context, number: number) {
  const waiting = await db.judgement.count({ where: { number, dueAt: { not: null } } });
  if (!waiting) return (await db.judgedPast.count({ where: { number } })) ? null : { done: 0, total: 0 };
  const total = await db.judgement.count({ where: { number, origin: { in: ['past', 'label'] } } });
  return { done: total - waiting, total };
}

async function readArms({ db, project }: Context, strata: ArmStratum[]) {
  const releases = await db.release.findMany({
    where: { project, bundle: { in: [...new Set(strata.map(({ bundle }) => bundle))] }, startedAt: { not: null } },
    select: { environment: true, prompt: true, bundle: true, number: true, state: true },
    orderBy: { number: 'desc' },
  });
  const isServed = ({ state }: { state: string }) => state === 'live' || state === 'canary';
  const arms = [...new Map(strata.map((stratum) => [keyOfArm(stratum), stratum]))].map(([key, arm]) => {
    const own = releases.filter((release) => keyOfArm(release) === key);
    const release = own.find(isServed) ?? own[0];
    const hasCanary = releases.some(
      ({ state, environment, prompt }) =>
        state === 'canary' && environment === arm.environment && prompt === arm.prompt,
    );
    const rank = release && !isServed(release) ? 2 : hasCanary ? 0 : 1;
    return { ...arm, ...ratesOf(strata.filter((stratum) => keyOfArm(stratum) === key)), release, rank };
  });
  return arms.sort((a, b) => a.rank - b.rank || b.verdicts - a.verdicts).slice(0, MOST_ARMS);
}

export const getJudgedRatio = operation({
  name: 'judge.report',
  summary: "What a ratio's judge has seen, how often people agree with it, and the rates that their labels give",
  route: 'GET /judge/ratios/{id}',
  permission: 'project:read',
  input: z.object({ id: z.string() }),
  output: Report,
  async handler({ id }, context) {
    const { db, project } = context;
    const definition = await findJudged(context, id);
    const { number, judge: sentence } = definition;
    const { strata, traffic, since } = await readStrata(context, definition);
    const budget = await viewBudget(db, project);
    const { failure, isFailing } = await readFailure(context, number);
    const lately = strata.filter(({ latest }) => +latest > Date.now() - DAY_MS).map(({ model }) => model);
    const { usual: agreement, others: otherJudges } = await readAgreements(context, definition, lately);

    async function stateOf() {
      if (budget.perDay === 0) return 'off';
      if (traffic.length === 0) return 'no_turns';
      if ((await withJudges(judgesOf(db, project), traffic.slice(0, MOST_PLACES))).length === 0) return 'no_model';
      return isFailing ? 'failing' : budget.usedToday >= budget.perDay ? 'spent' : 'judging';
    }
    const state = await stateOf();
    const overall = ratesOf(strata);
    const { verdicts } = overall;
    const flagged = sum(strata.filter(({ judged }) => judged).map(sizeOf));
    const seen = { verdicts, flagged, turns: Math.max(verdicts, sum(traffic.map(({ turns }) => turns))), since };
    const [backlog, arms] = [
      state === 'off' ? null : await readBacklog(context, number),
      await readArms(context, strata),
    ];
    return { number, sentence, state, failure, budget, seen, backlog, agreement, otherJudges, overall, arms } as const;
  },
});
