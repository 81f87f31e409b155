import { z } from 'zod';
import { requireEnvironment } from '@/lib/control/base/access/authorize';
import { ById } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { sumOf } from '@/lib/domain/release/blocks';
import { ROLLBACK_AT, safetyOf } from '@/lib/domain/release/decide';
import {
  isLikelyToEnd,
  likelyDuration,
  provableMargins,
  suggestPlan,
  unitsPerHour,
} from '@/lib/domain/release/forecast';
import { requireState } from '@/lib/domain/release/machine';
import { type Compared, metricOf } from '@/lib/domain/release/metrics';
import { maySkipCanary, Plan, PlanChoice, PlanKind, rolloutPlanOf } from '@/lib/domain/release/plan';
import {
  BUSINESS_OUTCOMES,
  CanaryMeasure,
  compareArms,
  informationIn,
  timeToVerdict,
} from '@/lib/domain/release/results';
import { metricsOf, sharesOf } from '@/lib/domain/release/watch';
import { HOUR_MS } from '@/lib/domain/time';
import { task } from '@/lib/serving/platform/background';
import { readUncounted } from './counting';
import { canaryOf, readEvidence } from './evidence';
import { countWaiting, PRE_PERIOD } from './gather';
import { findReachable, type StartedRelease } from './store';
import { readTraffic } from './traffic';

const MOST_POINTS = 200;

export const listReleasePlans = operation({
  name: 'releases.plans',
  summary: 'The ways in which a release can roll out, with how long each is likely to take at its real traffic',
  route: 'GET /releases/{id}/plans',
  permission: 'project:read',
  input: ById.extend({ by: Plan.shape.by.optional() }),
  output: z.object({
    unitsPerHour: z.number(),
    underAnHour: z.boolean().optional().describe('There is less than an hour of traffic, which is taken as one hour'),
    provableMargins: z
      .number()
      .nullable()
      .describe('How many times the usual margins two days of this traffic can prove'),
    suggested: PlanChoice,
    plans: z.array(Plan.extend({ likelyMs: z.number().nullable(), likelyToEnd: z.boolean() })),
  }),
  async handler({ id, by: requested }, context) {
    const release = await findReachable(context, id);
    const { policy } = await requireEnvironment(context, release.environment);
    const traffic = await readTraffic(context.db, release);
    const by = requested ?? release.choice?.by ?? 'user';
    const perHour = unitsPerHour(traffic, by);
    const plans = PlanKind.options
      .filter((kind) => kind !== 'direct' || maySkipCanary(policy))
      .map((kind) => rolloutPlanOf(policy, { ...(kind === release.choice?.kind && release.choice), kind, by }, true))
      .map((plan) => ({ ...plan, likelyMs: likelyDuration(plan, perHour), likelyToEnd: isLikelyToEnd(plan, perHour) }));
    return {
      unitsPerHour: perHour,
      underAnHour: traffic.underAnHour,
      provableMargins: provableMargins(perHour),
      suggested: suggestPlan(policy, traffic),
      plans,
    };
  },
});

const Results = z.object({
  exposures: z.object({ canary: z.int(), live: z.int() }).describe('Counted conversations'),
  waiting: z.int().describe('Conversations that count once their window has passed and their block is full'),
  uncounted: z.int().describe("The rest, such as customers' later conversations. Only gross harm is seen in them."),
  atLeast: z.boolean().describe('These two cover only the latest turns'),
  watched: z.array(CanaryMeasure),
  measures: z.array(CanaryMeasure).describe('What an A/B test is run for, and your own ratios that are only shown'),
  slowMs: z.number(),
  proof: z.number().describe("The share of this step's evidence of safety that is in"),
  timeNeededMs: z.number().nullable(),
  trail: z.array(
    z.object({
      at: z.number(),
      percent: z.number(),
      harm: z.number().describe('At 1, the canary rolls back'),
      proof: z.number(),
    }),
  ),
});

export const computeResults = task({
  name: 'releases.results',
  async run(release: StartedRelease, db): Promise<z.input<typeof Results>> {
    const canary = canaryOf(release);
    const { plan, watch } = release.terms;
    const trail: z.input<typeof Results>['trail'] = [];
    const { blocks, evidence, untrusted } = await readEvidence(db, release, ({ endsAt, percent }, sofar) => {
      const harm = Math.min(1, Math.max(0, sofar.harm.log / Math.log(ROLLBACK_AT)));
      // A block of returning customers may be stored after a later one of new customers.
      const last = trail.at(-1);
      const place = last && last.at > endsAt ? last : { at: endsAt, percent };
      trail.push({ ...place, harm, proof: Math.min(1, safetyOf({ plan, percent: place.percent }, sofar)) });
    });
    const before = await db.canaryBlock.findFirst({ where: { releaseId: release.id, position: PRE_PERIOD } });
    const elapsedMs = (trail.at(-1)?.at ?? 0) - canary.startedAt;
    const compare = (all: Compared[]) => compareArms(all, blocks, before?.counts, elapsedMs);
    const exposures = { canary: sumOf(blocks, ({ units }) => units[0]), live: sumOf(blocks, ({ units }) => units[1]) };
    const metrics = metricsOf(watch);
    const shown = sharesOf(watch).filter(({ id, kind }) => kind !== 'builtIn' && !metrics.some((one) => one.id === id));
    const measures = compare([...BUSINESS_OUTCOMES, ...shown.map((ratio) => metricOf({ ...ratio, worse: 'neither' }))]);
    const watched = compare(metrics).map((measure) =>
      release.state === 'canary' && untrusted.has(measure.name) ? { ...measure, alertsOnly: true } : measure,
    );
    const progress = {
      percent: canary.percent,
      atStepMs: Date.now() - canary.stepSince,
      information: informationIn(blocks),
    };
    const perHour = blocks.length ? ((exposures.canary + exposures.live) / elapsedMs) * HOUR_MS : 0;
    const timeNeededMs =
      plan.kind === 'ab' ? timeToVerdict([...watched, ...measures]) : likelyDuration(plan, perHour, progress);
    const stride = Math.ceil(trail.length / MOST_POINTS);
    const { count, atLeast, since } = await readUncounted(db, release, blocks);
    const waiting = release.state === 'canary' ? Math.min(count, await countWaiting(db, release, since)) : 0;
    return {
      exposures,
      waiting,
      uncounted: count - waiting,
      atLeast,
      watched,
      measures,
      slowMs: watch.slowMs,
      proof: Math.min(1, safetyOf(canary, evidence)),
      timeNeededMs: release.state === 'canary' ? timeNeededMs : null,
      trail: trail.filter((_, index) => (trail.length - 1 - index) % stride === 0),
    };
  },
});

export const getReleaseResults = operation({
  name: 'releases.results',
  summary: 'The canary or A/B test against live, with p-values and intervals that may be read at any time',
  route: 'GET /releases/{id}/results',
  permission: 'project:read',
  input: ById,
  output: Results,
  async handler({ id }, context) {
    const release = await findReachable(context, id);
    if (!release.shares.length) requireState(release, 'canary');
    return context.offload(computeResults, release as StartedRelease);
  },
});
