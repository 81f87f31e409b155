import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { lastWeekEnd, mostInNeed } from '@/lib/domain/alert/health';
import { type RuleName, settingOf } from '@/lib/domain/alert/rules';
import { joined } from '@/lib/domain/alert/sentences';
import { withEnvironment } from '@/lib/domain/environment';
import { WEEK_MS } from '@/lib/domain/time';
import { routine } from '../background';
import { operation } from '../operation';
import { Moment } from '../paging';
import { readFigures } from '../ratios/figures';
import { ownersOf } from '../teams/owners';
import { triageLink, until } from './check';
import { atDesk, type Desk, deskOf, forEachDesk } from './desk';
import { byLine, lineKey } from './findings';
import { notify } from './notify';

/** Made from rollups whenever it is asked for, so it holds nobody's words and late feedback counts. */
async function readReport(db: Database, { project, rules }: Desk, to: number, environment?: string) {
  const from = to - WEEK_MS;
  const read = (end: number) =>
    readFigures(db, { project, environment, from: end - WEEK_MS, to: end }, ['environment', 'prompt']);
  const [all, before] = [await read(to), byLine(await read(from))];
  const real = all.filter((line) => line.environment !== 'staging');
  const alerts = await db.alert.findMany({
    where: { project, startedAt: { gte: new Date(from), lt: new Date(to) } },
    select: { environment: true, subject: true, rule: true },
  });
  const lines = (real.length ? real : all).map((now) => ({
    now,
    before: before.get(lineKey(now)),
    alerts: alerts
      .filter((alert) => alert.environment === now.environment && alert.subject === now.prompt)
      .map(({ rule }) => rule as RuleName),
  }));
  const items = [];
  for (const { now, reasons } of mostInNeed(lines, settingOf(rules, 'latency').threshold)) {
    const { prompt, environment, turns } = now;
    const owners = await ownersOf(db, project, prompt);
    const link = until(triageLink(environment, prompt, from), new Date(to));
    items.push({ prompt, environment, turns, reasons, owners, link });
  }
  return {
    from: new Date(from),
    to: new Date(to),
    prompts: new Set(lines.map(({ now }) => now.prompt)).size,
    turns: lines.reduce((sum, { now }) => sum + now.turns, 0),
    alerts: lines.reduce((sum, line) => sum + line.alerts.length, 0),
    items,
  };
}

export const getHealthReport = operation({
  name: 'reports.health',
  summary: 'The three prompts that most need work, and why',
  route: 'GET /reports/health',
  permission: 'project:read',
  input: z.object({
    week: z.coerce
      .number<number>()
      .int()
      .min(0)
      .max(104)
      .default(0)
      .describe('0 is the last 7 days, 1 the last whole week'),
  }),
  output: z.object({
    from: Moment,
    to: Moment,
    prompts: z.int(),
    turns: z.int(),
    alerts: z.int(),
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
  async handler({ week }, { db, project, actor, locale }) {
    const to = week ? lastWeekEnd(Date.now()) - (week - 1) * WEEK_MS : Date.now();
    const report = await readReport(db, await deskOf(db, project), to, actor.key?.environment);
    return {
      ...report,
      items: report.items.map((item) => ({ ...item, reasons: item.reasons.map((text) => text[locale]) })),
    };
  },
});

export async function sendReportIfDue(db: Database, desk: Desk) {
  const { project } = desk;
  const end = lastWeekEnd(Date.now());
  if (+desk.reportedAt >= end) return;
  const { from, to, prompts, turns, alerts, items } = await readReport(db, desk, end);
  const days = [from, to].map((date) => date.toISOString().slice(0, 10)).join(' – ');
  const paragraphs = [
    {
      en: `Prompts: ${prompts}. Turns: ${turns}. Alerts: ${alerts}.`,
      zh: `共 ${prompts} 个提示词、${turns} 个对话轮次、${alerts} 次告警。`,
    },
    items.length === 0 && { en: 'No prompt stands out as needing work.', zh: '没有明显需要改进的提示词。' },
    ...items.map(({ prompt, environment, reasons }, at) => {
      const heading = `${at + 1}. ${prompt}`;
      return joined([withEnvironment({ en: heading, zh: heading }, environment), ...reasons], '\n  - ', '\n  - ');
    }),
  ];
  await atDesk(db, project, async (tx, { reportedAt }) => {
    if (+reportedAt >= end) return;
    await tx.alertDesk.update({ where: { project }, data: { reportedAt: to } });
    if (turns === 0) return;
    await notify(tx, {
      project,
      kind: 'report.weekly',
      title: { en: `Weekly health report, ${days}`, zh: `健康周报 ${days}` },
      body: joined(paragraphs, '\n\n', '\n\n'),
      link: '/alerts?tab=report&week=1',
      to: items.flatMap(({ owners }) => owners.map(({ id }) => id)),
    });
  });
}

export const sendWeeklyReports = routine({
  name: 'alerts.report',
  everyMs: 300_000,
  run: forEachDesk(({ db }, desk) => sendReportIfDue(db, desk)),
});
