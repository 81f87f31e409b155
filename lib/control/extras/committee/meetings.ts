import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Meeting } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import type { Context } from '@/lib/control/base/operation';
import { minutesOf } from '@/lib/domain/committee/minutes';
import { type MinutesReader, minutesToMarkdown } from '@/lib/domain/committee/minutes-markdown';
import type { Motion } from '@/lib/domain/committee/motion';
import { votesThatCount } from '@/lib/domain/committee/voting';
import { worded } from '@/lib/domain/parse';
import { notFound } from '@/lib/domain/problem';
import { readCommittee } from './store';

export async function findMeeting(db: Transaction, project: string, id: string) {
  const meeting = await db.meeting.findFirst({ where: { id, project } });
  if (!meeting) throw notFound({ en: 'meeting', zh: '会议' }, id);
  return meeting;
}

/** The open motions, and those decided since the last meeting, so that every motion ends up in some minutes. */
export async function readAgenda(db: Transaction, project: string): Promise<Motion[]> {
  const { _max: last } = await db.meeting.aggregate({ where: { project }, _max: { closedAt: true } });
  const rows = await db.motion.findMany({
    where: { project, OR: [{ state: 'open' }, { decidedAt: { gt: last.closedAt ?? new Date(0) } }] },
    orderBy: { number: 'asc' },
  });
  const { holders } = await readCommittee(db, project);
  return rows.map((motion) => ({ ...motion, votes: votesThatCount(motion, holders) }));
}

const revived = (motion: Motion): Motion => ({
  ...motion,
  openedAt: new Date(motion.openedAt),
  deadline: new Date(motion.deadline),
  decidedAt: motion.decidedAt && new Date(motion.decidedAt),
});

/** A deploy key sees only the motions of its own environment. */
export async function agendaOf({ db, project, actor }: Context, meeting: Meeting) {
  const motions = meeting.closedAt ? (meeting.record ?? []).map(revived) : await readAgenda(db, project);
  return motions.filter(({ environment }) => !actor.key || environment === actor.key.environment);
}

export const writeMinutes = (meeting: Meeting, motions: Motion[], reader: Omit<MinutesReader, 'project'>) =>
  minutesToMarkdown(minutesOf(meeting, motions, reader.locale), { ...reader, project: meeting.project });

export const logMeeting = (tx: Transaction, context: Context, event: string, { id, number, title }: Meeting) =>
  audit(tx, context, { action: `meeting.${event}`, subject: `meeting:${id}`, after: { number, title } });

export const threadOf = ({ id }: Meeting) => `meeting:${id}`;

export async function deliveriesOf({ db, project, locale }: Context, meeting: Meeting) {
  const notifications = await db.notice.findMany({
    where: { project, state: { in: ['waiting', 'sent', 'failed'] }, thread: threadOf(meeting) },
    select: { webhook: true, state: true, error: true },
    orderBy: [{ webhook: 'asc' }, { position: 'desc' }],
  });
  return [...new Set(notifications.map(({ webhook }) => webhook))].map((webhook) => {
    const own = notifications.filter((notification) => notification.webhook === webhook);
    // A message waits behind an earlier one that is being retried, and that one has the reason.
    const { state, error } =
      own.findLast((notification) => notification.state === 'waiting') ?? (own[0] as (typeof own)[0]);
    return { webhook, state: state as 'waiting' | 'sent' | 'failed', error: error?.[locale] };
  });
}

function isTimeZone(timeZone: string) {
  try {
    return !!new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    return false;
  }
}

export const TimeZone = z
  .string()
  .max(100)
  .refine(
    isTimeZone,
    worded({ en: 'Name a time zone, such as Asia/Shanghai', zh: '请填写时区名称，例如 Asia/Shanghai' }),
  )
  .default('UTC');
