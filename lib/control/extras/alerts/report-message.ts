import { lastWeekEnd, weekNamed } from '@/lib/domain/alerts/health';
import { describeOwnFigure } from '@/lib/domain/alerts/own-figures';
import { withEnvironment } from '@/lib/domain/environment';
import { promptWording } from '@/lib/domain/observed/ids';
import { joinWordings, type Wording } from '@/lib/domain/wording';
import { routine } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';
import { notify } from '@/lib/serving/webhooks/notify';
import { readChanges, readReport } from './report';
import { type AlertSettings, forEachProject, withAlertLock } from './settings';

/** A chat service cuts a long message, and the panel has the rest. */
const RATIOS_TOLD = 10;

const listed = (heading: Wording, lines: Wording[]) =>
  lines.length > 0 && joinWordings([heading, ...lines], '\n  - ', '\n  - ');

export async function sendReportIfDue(platform: Platform, settings: AlertSettings) {
  const { db } = platform;
  const { project } = settings;
  const end = lastWeekEnd(Date.now());
  if (+settings.reportedAt >= end) return;
  const { from, to, prompts, turns, alerts, items, ratios, busiest } = await readReport(db, settings, end);
  const changes = await readChanges(platform, project, busiest, end).catch((error) => {
    platform.log.warn({ err: error, project }, 'The weekly report goes out without what changed');
    return [];
  });
  const more = ratios.length - RATIOS_TOLD;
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
      return listed(withEnvironment(heading, environment), reasons);
    }),
    listed({ en: 'Your own ratios', zh: '自定义比率' }, [
      ...ratios.slice(0, RATIOS_TOLD).map(describeOwnFigure),
      ...(more > 0 ? [{ en: `And ${more} more.`, zh: `另有 ${more} 个。` }] : []),
    ]),
    ...changes.map(({ prompt, environment, sentences }) => {
      const { en, zh } = promptWording(prompt);
      return listed(withEnvironment({ en: `What changed in ${en}`, zh: `${zh} 的回复变化` }, environment), sentences);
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
  run: forEachProject(sendReportIfDue),
});
