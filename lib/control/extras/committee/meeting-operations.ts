import { z } from 'zod';
import { announceChange } from '@/lib/adapters/database/changes';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Meeting } from '@/lib/adapters/database/generated/client';
import { ById, Position } from '@/lib/control/base/fields';
import { type Context, operation } from '@/lib/control/base/operation';
import { listOf, Moment, pageOf, paging } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { MinutesBlock, minutesOf } from '@/lib/domain/committee/minutes';
import { Problem } from '@/lib/domain/problem';
import { Instant } from '@/lib/domain/scalars';
import { agendaOf, deliveriesOf, findMeeting, logMeeting, readAgenda, writeMinutes } from './meetings';
import { readCommittee } from './store';
import { MotionSummary, summarizeMotion } from './view';

const Details = z
  .object({
    title: z.string().trim().min(1).max(200),
    heldAt: Instant,
    attendees: z.array(z.string().trim().min(1).max(200)).max(100).describe('Names. By default, who holds a seat.'),
    notes: z.string().max(50_000),
  })
  .partial();

const MeetingSummary = z.object({
  id: z.string(),
  number: z.int(),
  title: z.string(),
  heldAt: Moment,
  attendees: z.array(z.string()),
  closedAt: Moment.nullable(),
});
const MeetingView = MeetingSummary.extend({
  notes: z.string(),
  agenda: z.array(MotionSummary),
  minutes: z.string().describe('Markdown, with times in UTC'),
  document: z.array(MinutesBlock).describe('The same minutes, as blocks to show'),
  deliveries: z
    .array(
      z.object({ webhook: z.string(), state: z.enum(['waiting', 'sent', 'failed']), error: z.string().optional() }),
    )
    .describe('How the latest sending of the minutes went at each webhook'),
});

async function viewMeeting(context: Context, id: string) {
  const { db, project, origin, locale } = context;
  const meeting = await findMeeting(db, project, id);
  const motions = await agendaOf(context, meeting);
  const { holders } = await readCommittee(db, project);
  const agenda = motions.map(async (motion) => {
    const summary = await summarizeMotion(context, motion, holders);
    return meeting.closedAt ? { ...summary, votes: motion.votes, waitingFor: [], mine: false } : summary;
  });
  return {
    ...meeting,
    agenda: await Promise.all(agenda),
    minutes: writeMinutes(meeting, motions, { origin, locale, timeZone: 'UTC' }),
    document: minutesOf(meeting, motions, locale),
    deliveries: await deliveriesOf(context, meeting),
  };
}

async function changeMeeting(
  context: Context,
  id: string,
  change: (tx: Transaction, meeting: Meeting) => Promise<void>,
) {
  await context.db.$transaction(async (tx) => {
    await announceChange(tx);
    await change(tx, await findMeeting(tx, context.project, id));
  });
  return viewMeeting(context, id);
}

export const listMeetings = operation({
  name: 'meetings.list',
  summary: "The committee's meetings, newest first",
  route: 'GET /meetings',
  permission: 'project:read',
  input: z.object({ ...paging, cursor: Position }),
  output: listOf(MeetingSummary),
  async handler({ limit, cursor }, { db, project }) {
    const where = { project, number: { lt: cursor } };
    const omit = { record: true, notes: true } as const;
    const found = await db.meeting.findMany({ where, omit, orderBy: { number: 'desc' }, take: limit + 1 });
    return pageOf(found, limit, ({ number }) => String(number));
  },
});

export const openMeeting = operation({
  name: 'meetings.open',
  summary: 'Call a meeting. Its agenda is the open motions, and those decided since the last meeting.',
  route: 'POST /meetings',
  permission: 'release:comment',
  input: Details,
  output: MeetingView,
  status: 201,
  async handler(details, context) {
    const { project, locale } = context;
    const { id } = await context.db.$transaction(async (tx) => {
      await announceChange(tx);
      const last = await tx.meeting.findFirst({ where: { project }, orderBy: { number: 'desc' } });
      if (last && !last.closedAt) {
        throw new Problem(409, 'meeting_open', {
          cause: { en: `"${last.title}" has not ended.`, zh: `“${last.title}”还没有结束。` },
          fix: { en: 'Carry on in it, or end it first.', zh: '请继续该会议，或先结束它。' },
          values: { meeting: last.id },
        });
      }
      const number = (last?.number ?? 0) + 1;
      const title = { en: `Committee meeting ${number}`, zh: `委员会第 ${number} 次会议` }[locale];
      const attendees = (await readCommittee(tx, project)).holders.map(({ name }) => name);
      const meeting = await tx.meeting.create({
        data: { project, number, title, attendees, heldAt: new Date(), ...details },
      });
      await logMeeting(tx, context, 'opened', meeting);
      return meeting;
    });
    return viewMeeting(context, id);
  },
});

export const getMeeting = operation({
  name: 'meetings.get',
  summary: 'A meeting, with its agenda and minutes',
  route: 'GET /meetings/{id}',
  permission: 'project:read',
  input: ById,
  output: MeetingView,
  handler: ({ id }, context) => viewMeeting(context, id),
});

export const editMeeting = operation({
  name: 'meetings.edit',
  summary: 'Change the title, time, attendees or notes of a meeting that has not ended',
  route: 'PATCH /meetings/{id}',
  permission: 'release:comment',
  input: ById.extend({ ...Details.shape, base: BaseState }),
  output: MeetingView,
  handler: ({ id, base, ...data }, context) =>
    changeMeeting(context, id, async (tx, { closedAt, title, heldAt, attendees, notes }) => {
      if (closedAt) {
        throw new Problem(409, 'meeting_closed', {
          cause: { en: 'This meeting has ended, and its minutes are final.', zh: '会议已经结束，纪要不能再修改。' },
        });
      }
      refuseStale(base, { title, heldAt, attendees, notes });
      await logMeeting(tx, context, 'edited', await tx.meeting.update({ where: { id }, data }));
    }),
});

export const closeMeeting = operation({
  name: 'meetings.close',
  summary: 'End a meeting, which makes its minutes final',
  route: 'POST /meetings/{id}/close',
  permission: 'release:comment',
  input: ById,
  output: MeetingView,
  handler: ({ id }, context) =>
    changeMeeting(context, id, async (tx, { closedAt }) => {
      if (closedAt) return;
      const record = JSON.parse(JSON.stringify(await readAgenda(tx, context.project)));
      const closed = await tx.meeting.update({ where: { id }, data: { record, closedAt: new Date() } });
      await logMeeting(tx, context, 'closed', closed);
    }),
});
