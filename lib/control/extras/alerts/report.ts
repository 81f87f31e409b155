import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { operation } from '@/lib/control/base/operation';
import { listOf, Moment } from '@/lib/control/base/paging';
import { describeWeek } from '@/lib/control/core/behaviour/periods';
import { ownersOf } from '@/lib/control/core/prompts/owners';
import { readFigures, readTallies } from '@/lib/control/core/ratios/figures';
import { type DrillDown, endOfWeekWith, lastWeekEnd, rankByNeed } from '@/lib/domain/alerts/health';
import { ownFiguresOf } from '@/lib/domain/alerts/own-figures';
import { ruleOfAlert, SLOW_MS } from '@/lib/domain/alerts/rules';
import { worded } from '@/lib/domain/parse';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { ratiosOf } from '@/lib/domain/ratio-definitions/catalog';
import { WEEK_MS } from '@/lib/domain/time';
import type { Platform } from '@/lib/serving/platform/services';
import { readDefinitions } from '@/lib/serving/ratios/definitions';
import { inTab, linkUntil, triageLink } from './check';
import { BY_DEPLOYMENT, byDeployment, type DeploymentName, deploymentKey, expectedOf } from './observe';
import { type AlertSettings, alertSettingsOf } from './settings';

/** Comparing one prompt's replies takes a worker some seconds. */
const MOST_COMPARED = 10;

/** The page that explains a prompt's first reason, over the same week. */
function linkTo(lead: DrillDown | undefined, { environment, prompt }: DeploymentName, from: number, to: number) {
  const link = linkUntil(
    triageLink(environment, prompt, from, lead && 'ratio' in lead ? lead.ratio : ''),
    new Date(to),
  );
  return lead && 'tab' in lead ? inTab(link, lead.tab) : link;
}

/** Staging counts only if nothing else had traffic. `busiest` had turns in both weeks. */
async function readWeeks(db: Database, project: string, to: number, environment?: string) {
  const week = { project, environment, from: to - WEEK_MS, to };
  const all = await readFigures(db, week, BY_DEPLOYMENT);
  const real = all.filter((figures) => figures.environment !== 'staging');
  const weekBefore = { ...week, from: week.from - WEEK_MS, to: floorTo(week.from, 1) };
  const earlier = await readFigures(db, weekBefore, BY_DEPLOYMENT);
  const now = real.length ? real : all;
  const isStaging = real.length === 0 && all.length > 0;
  const before = byDeployment(earlier.filter((figures) => (figures.environment === 'staging') === isStaging));
  const busiest = now.filter((figures) => before.has(deploymentKey(figures))).sort((a, b) => b.turns - a.turns);
  return { week, all, real, now, before, busiest: busiest.slice(0, MOST_COMPARED) };
}

/** For each of these prompts whose replies changed, sentences that quote nothing. */
export async function readChanges(platform: Platform, project: string, deployments: DeploymentName[], to?: number) {
  const changes = [];
  for (const { environment, prompt } of deployments) {
    const sentences = await describeWeek(platform, { project, environment, prompt, to });
    const period = to && { to: new Date(to).toISOString() };
    const link = `/ratios?${new URLSearchParams({ tab: 'changes', prompt, environment, ...period })}`;
    if (sentences.length) changes.push({ prompt, environment, sentences, link });
  }
  return changes;
}

/** Made from rollups whenever it is asked for, so it holds nobody's words and late feedback counts. */
export async function readReport(db: Database, { project, rules }: AlertSettings, to: number, environment?: string) {
  const { week, all, real, now: shown, before, busiest } = await readWeeks(db, project, to, environment);
  const { from } = week;
  const own = await readDefinitions(db, project);
  const latest = byDeployment(await readTallies(db, week, [...BY_DEPLOYMENT, 'bundle'], undefined, ['turns']));
  // Whatever was firing at some time in the week, a model's or a replica's too.
  const alerts = await db.alert.findMany({
    where: {
      project,
      environment: environment ? { in: ['', environment] } : { notIn: real.length ? ['staging'] : [] },
      startedAt: { lt: new Date(to) },
      OR: [{ recoveredAt: null }, { recoveredAt: { gt: new Date(from) } }],
    },
    select: { environment: true, subject: true, rule: true, limit: true },
  });
  const deployments = [];
  for (const now of shown) {
    const bundle = latest.get(deploymentKey(now))?.bundle;
    deployments.push({
      now,
      before: before.get(deploymentKey(now)),
      ratios: ratiosOf(own, now.prompt),
      expected: bundle ? await expectedOf(db, project, bundle) : undefined,
      alerts: alerts
        .filter((alert) => alert.environment === now.environment && alert.subject === now.prompt)
        .map(ruleOfAlert),
    });
  }
  const items = [];
  for (const { now, reasons, lead } of rankByNeed(deployments, rules.latency?.threshold ?? SLOW_MS)) {
    const { prompt, environment, turns } = now;
    const owners = await ownersOf(db, project, prompt);
    items.push({ prompt, environment, turns, reasons, owners, link: linkTo(lead, now, from, to) });
  }
  return {
    from: new Date(from),
    to: new Date(to),
    prompts: new Set(deployments.map(({ now }) => now.prompt)).size,
    turns: deployments.reduce((sum, { now }) => sum + now.turns, 0),
    alerts: alerts.length,
    withoutStaging: real.length > 0 && real.length < all.length,
    items,
    ratios: ownFiguresOf(ratiosOf(own), { now: shown, before: [...before.values()] }),
    busiest,
  };
}

const WeeksAgo = z.coerce.number<number>().int().min(0).max(104);
const Week = z.union(
  [WeeksAgo, z.iso.date().startsWith('2')],
  worded({
    en: 'Give a number of weeks ago, up to 104, or a date such as 2027-01-04.',
    zh: '请填写几周前（最多 104），或 2027-01-04 这样的日期。',
  }),
);

const ReportInput = z.object({
  week: Week.default(0).describe('0 is the last 7 days, 1 the last whole week, and a date the week that holds it'),
});
const Share = z.object({ count: z.number(), total: z.number() });

function endOf(week: z.output<typeof Week>, now: number) {
  if (typeof week === 'string') return endOfWeekWith(week);
  return week ? lastWeekEnd(now) - (week - 1) * WEEK_MS : now + 1;
}

export const getHealthReport = operation({
  name: 'reports.health',
  summary: 'The three prompts that most need work and why, and your own ratios',
  route: 'GET /reports/health',
  permission: 'project:read',
  input: ReportInput,
  output: z.object({
    from: Moment,
    to: Moment,
    prompts: z.int(),
    turns: z.int(),
    alerts: z.int().describe('Those that were firing at any time in the week'),
    withoutStaging: z.boolean().describe('Staging had turns too, which are left out'),
    items: z.array(
      z.object({
        prompt: z.string(),
        environment: z.string(),
        turns: z.int(),
        reasons: z.array(z.string()),
        owners: z.array(z.object({ id: z.string(), name: z.string() })),
        link: z.string(),
      }),
    ),
    ratios: z
      .array(
        z.object({
          id: z.string(),
          name: z.string(),
          now: Share,
          before: Share,
          verdict: z.enum(['better', 'worse', 'unclear']),
        }),
      )
      .describe('Your own ratios over all prompts, in this week and the one before, largest move first'),
  }),
  async handler({ week }, { db, project, actor, locale, ports }) {
    await ports.recorder.flush?.();
    const to = endOf(week, Date.now());
    const report = await readReport(db, await alertSettingsOf(db, project), to, actor.key?.environment);
    return {
      ...report,
      ratios: report.ratios.map((ratio) => ({ ...ratio, name: ratio.name[locale] })),
      items: report.items.map((item) => ({ ...item, reasons: item.reasons.map((text) => text[locale]) })),
    };
  },
});

export const getHealthChanges = operation({
  name: 'reports.changes',
  summary:
    "How the busiest prompts' replies differ from the week before. It quotes no turn, and may take some seconds.",
  route: 'GET /reports/health/changes',
  permission: 'project:read',
  input: ReportInput,
  output: listOf(
    z.object({ prompt: z.string(), environment: z.string(), sentences: z.array(z.string()), link: z.string() }),
  ),
  async handler({ week }, context) {
    const { db, project, actor, locale, ports } = context;
    await ports.recorder.flush?.();
    const to = endOf(week, Date.now());
    const { busiest } = await readWeeks(db, project, to, actor.key?.environment);
    const changes = await readChanges(context, project, busiest, week ? to : undefined);
    const items = changes.map((item) => ({ ...item, sentences: item.sentences.map((text) => text[locale]) }));
    return { items, next: null };
  },
});
