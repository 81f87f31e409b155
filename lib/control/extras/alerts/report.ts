import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { ownersOf } from '@/lib/control/core/prompts/owners';
import { readFigures, readTallies } from '@/lib/control/core/ratios/figures';
import { type DrillDown, endOfWeekWith, lastWeekEnd, rankByNeed, weekNamed } from '@/lib/domain/alerts/health';
import { settingOf } from '@/lib/domain/alerts/rules';
import { withEnvironment } from '@/lib/domain/environment';
import { promptWording } from '@/lib/domain/observed/ids';
import { worded } from '@/lib/domain/parse';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { WEEK_MS } from '@/lib/domain/time';
import { joinWordings } from '@/lib/domain/wording';
import { routine } from '@/lib/serving/platform/background';
import { notify } from '@/lib/serving/webhooks/notify';
import { linkUntil, triageLink } from './check';
import { BY_DEPLOYMENT, byDeployment, type DeploymentName, deploymentKey, expectedOf } from './findings';
import { type AlertSettings, alertSettingsOf, forEachProject, withAlertLock } from './settings';

/** The page that explains a prompt's first reason, over the same week. */
function linkTo(lead: DrillDown | undefined, { environment, prompt }: DeploymentName, from: number, to: number) {
  const link = linkUntil(triageLink(environment, prompt, from, lead), new Date(to));
  return lead === 'feedback' || lead === 'health' ? link.replace('tab=triage', `tab=${lead}`) : link;
}

/** Made from rollups whenever it is asked for, so it holds nobody's words and late feedback counts. */
async function readReport(db: Database, { project, rules }: AlertSettings, to: number, environment?: string) {
  const from = to - WEEK_MS;
  const week = { project, environment, from, to };
  const all = await readFigures(db, week, BY_DEPLOYMENT);
  const weekBefore = { ...week, from: from - WEEK_MS, to: floorTo(from, 1) };
  const before = byDeployment(await readFigures(db, weekBefore, BY_DEPLOYMENT));
  const latest = byDeployment(await readTallies(db, week, [...BY_DEPLOYMENT, 'bundle'], undefined, ['turns']));
  const real = all.filter((figures) => figures.environment !== 'staging');
  // Whatever was firing at some time in the week, a model's or a replica's too.
  const alerts = await db.alert.findMany({
    where: {
      project,
      environment: environment ? { in: ['', environment] } : { notIn: real.length ? ['staging'] : [] },
      startedAt: { lt: new Date(to) },
      OR: [{ recoveredAt: null }, { recoveredAt: { gt: new Date(from) } }],
    },
    select: { environment: true, subject: true, rule: true },
  });
  const deployments = [];
  for (const now of real.length ? real : all) {
    const bundle = latest.get(deploymentKey(now))?.bundle;
    deployments.push({
      now,
      before: before.get(deploymentKey(now)),
      expected: bundle ? await expectedOf(db, project, bundle) : undefined,
      alerts: alerts
        .filter((alert) => alert.environment === now.environment && alert.subject === now.prompt)
        .map(({ rule }) => rule),
    });
  }
  const items = [];
  for (const { now, reasons, lead } of rankByNeed(deployments, settingOf(rules, 'latency').threshold)) {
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

function endOf(week: z.output<typeof Week>, now: number) {
  if (typeof week === 'string') return endOfWeekWith(week);
  return week ? lastWeekEnd(now) - (week - 1) * WEEK_MS : now + 1;
}

export const getHealthReport = operation({
  name: 'reports.health',
  summary: 'The three prompts that most need work, and why',
  route: 'GET /reports/health',
  permission: 'project:read',
  input: z.object({
    week: Week.default(0).describe('0 is the last 7 days, 1 the last whole week, and a date the week that holds it'),
  }),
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
  }),
  async handler({ week }, { db, project, actor, locale, ports }) {
    await ports.recorder.flush?.();
    const to = endOf(week, Date.now());
    const report = await readReport(db, await alertSettingsOf(db, project), to, actor.key?.environment);
    return {
      ...report,
      items: report.items.map((item) => ({ ...item, reasons: item.reasons.map((text) => text[locale]) })),
    };
  },
});

export async function sendReportIfDue(db: Database, settings: AlertSettings) {
  const { project } = settings;
  const end = lastWeekEnd(Date.now());
  if (+settings.reportedAt >= end) return;
  const { from, to, prompts, turns, alerts, items } = await readReport(db, settings, end);
  const days = [from, to].map((date) => date.toISOString().slice(0, 10)).join(' – ');
  const paragraphs = [
    {
      en: `Prompts: ${prompts}. Turns: ${turns}. Alerts: ${alerts}.`,
      zh: `共 ${prompts} 个提示词、${turns} 个对话轮次、${alerts} 次告警。`,
    },
    items.length === 0 && { en: 'No prompt stands out as needing work.', zh: '没有明显需要改进的提示词。' },
    ...items.map(({ prompt, environment, reasons }, at) => {
      const { en, zh } = promptWording(prompt);
      const heading = { en: `${at + 1}. ${en}`, zh: `${at + 1}. ${zh}` };
      return joinWordings([withEnvironment(heading, environment), ...reasons], '\n  - ', '\n  - ');
    }),
  ];
  await withAlertLock(db, project, async (tx, { reportedAt }) => {
    if (+reportedAt >= end) return;
    await tx.alertDesk.update({ where: { project }, data: { reportedAt: to } });
    if (turns === 0) return;
    await notify(tx, {
      project,
      kind: 'report.weekly',
      title: { en: `Weekly health report, ${days}`, zh: `健康周报 ${days}` },
      body: joinWordings(paragraphs, '\n\n', '\n\n'),
      link: `/alerts?tab=report&week=${weekNamed(+from)}`,
      to: items.flatMap(({ owners }) => owners.map(({ id }) => id)),
    });
  });
}

export const sendWeeklyReports = routine({
  name: 'alerts.report',
  everyMs: 300_000,
  run: forEachProject(({ db }, settings) => sendReportIfDue(db, settings)),
});
