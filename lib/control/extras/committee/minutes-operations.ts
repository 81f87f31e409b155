import { z } from 'zod';
import { ById } from '@/lib/control/base/fields';
import { operation } from '@/lib/control/base/operation';
import { Problem } from '@/lib/domain/problem';
import { LOCALES, type Locale } from '@/lib/domain/wording';
import { notify } from '@/lib/serving/webhooks/notify';
import { agendaOf, findMeeting, logMeeting, TimeZone, threadOf, writeMinutes } from './meetings';

export const downloadMinutes = operation({
  name: 'meetings.minutes',
  summary: 'The minutes as a Markdown file',
  route: 'GET /meetings/{id}/minutes',
  permission: 'project:read',
  input: ById.extend({ language: z.enum(LOCALES).optional(), timeZone: TimeZone }),
  output: z.file(),
  async handler({ id, language, timeZone }, context) {
    const meeting = await findMeeting(context.db, context.project, id);
    const reader = { origin: context.origin, locale: language ?? context.locale, timeZone };
    const minutes = writeMinutes(meeting, await agendaOf(context, meeting), reader);
    return new File([minutes], `minutes-${meeting.number}.md`, { type: 'text/markdown; charset=utf-8' });
  },
});

export const sendMinutes = operation({
  name: 'meetings.send',
  summary: 'Send the minutes to every webhook that takes reports, each in its own language',
  route: 'POST /meetings/{id}/send',
  permission: 'release:comment',
  input: ById.extend({ timeZone: TimeZone }),
  output: z.object({ queued: z.int() }),
  status: 202,
  async handler({ id, timeZone }, context) {
    const { db, project, origin } = context;
    const meeting = await findMeeting(db, project, id);
    const { title, number } = meeting;
    const motions = await agendaOf(context, meeting);
    const write = (locale: Locale) => writeMinutes(meeting, motions, { origin, locale, timeZone });
    return db.$transaction(async (tx) => {
      const queued = await notify(tx, {
        project,
        kind: 'report.minutes',
        title: { en: `Minutes: ${title}`, zh: `会议纪要：${title}` },
        body: { en: write('en'), zh: write('zh') },
        link: `/governance/meetings/${id}`,
        data: { meeting: id, number },
        thread: threadOf(meeting),
      });
      if (!queued) {
        throw new Problem(409, 'no_webhook', {
          cause: { en: 'No webhook takes reports.', zh: '还没有接收报告的 Webhook。' },
          fix: { en: 'An admin can add one in the settings.', zh: '管理员可以在设置中添加。' },
        });
      }
      await logMeeting(tx, context, 'sent', meeting);
      return { queued };
    });
  },
});
