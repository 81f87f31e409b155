import type { Transaction } from '@/lib/adapters/database/client';
import type { Meeting } from '@/lib/adapters/database/generated/client';
import { minutesOf } from '@/lib/domain/committee/minutes';
import type { Motion } from '@/lib/domain/committee/motion';
import { votesThatCount } from '@/lib/domain/committee/voting';
import { notFound } from '@/lib/domain/problem';
import type { Locale } from '@/lib/domain/wording';
import type { Context } from '../operation';
import { readCommittee, typed } from './store';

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
  return rows.map(typed).map((motion) => ({ ...motion, votes: votesThatCount(motion, holders) }));
}

const revived = (motion: Motion): Motion => ({
  ...motion,
  openedAt: new Date(motion.openedAt),
  deadline: new Date(motion.deadline),
  decidedAt: motion.decidedAt && new Date(motion.decidedAt),
});

/** A deploy key sees only the motions of its own environment. */
export async function agendaOf({ db, project, actor }: Context, meeting: Meeting) {
  const motions = meeting.closedAt
    ? (meeting.record as unknown as Motion[]).map(revived)
    : await readAgenda(db, project);
  return motions.filter(({ environment }) => !actor.key || environment === actor.key.environment);
}

export const writeMinutes = (meeting: Meeting, motions: Motion[], origin: string, locale: Locale) =>
  minutesOf({ ...meeting, closed: !!meeting.closedAt }, motions, origin, locale);
