import { z } from 'zod';
import { announceChange } from '@/lib/adapters/database/changes';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { Seat } from '@/lib/domain/committee/seats';
import { worded } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import { PolicyDuration } from '@/lib/domain/release/policy';
import { readCommittee } from './store';
import { HolderView } from './view';

const CommitteeView = z.object({ holders: z.array(HolderView), quorum: z.int(), votingTime: z.string() });

const Seats = z
  .partialRecord(Seat, z.string().min(1).nullable())
  .transform((seats) => Object.fromEntries(Object.entries(seats).filter(([, id]) => id)))
  .refine(
    (seats) => new Set(Object.values(seats)).size === Object.keys(seats).length,
    worded({ en: 'A person holds one seat at most', zh: '一个人最多担任一个席位' }),
  );

export const getCommittee = operation({
  name: 'committee.get',
  summary: 'Who holds each seat, the quorum and the time for voting',
  route: 'GET /committee',
  permission: 'project:read',
  input: z.object({}),
  output: CommitteeView,
  handler: (_, { db, project }) => readCommittee(db, project),
});

export const setCommittee = operation({
  name: 'committee.set',
  summary: 'Fill the seats. Open motions keep their quorum and deadline, and lose the votes of those who leave.',
  route: 'PUT /committee',
  permission: 'policy:manage',
  input: z.strictObject({
    seats: Seats.describe("A member's id for each seat. A seat left out is vacant."),
    quorum: z.int().min(1).max(Seat.options.length).optional(),
    votingTime: PolicyDuration.optional().describe('From the opening of a motion to its deadline'),
    base: BaseState,
  }),
  output: CommitteeView,
  handler: ({ seats, base, ...rules }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      await announceChange(tx);
      const before = await readCommittee(tx, project);
      const { holders, quorum, votingTime } = before;
      refuseStale(base, { seats: Object.fromEntries(holders.map(({ seat, id }) => [seat, id])), quorum, votingTime });
      const data = { seats, quorum: rules.quorum ?? quorum, votingTime: rules.votingTime ?? votingTime };
      await tx.committee.upsert({ where: { project }, create: { project, ...data }, update: data });
      const after = await readCommittee(tx, project);
      const unfit = Object.keys(seats).find((seat) => !after.holders.some((holder) => holder.seat === seat));
      if (unfit) {
        throw new Problem(422, 'cannot_vote', {
          cause: {
            en: `The person named for the ${unfit} seat is not a member with the role Committee or Legal.`,
            zh: `${unfit} 席位的人选不是具有治理委员或法务角色的成员。`,
          },
          fix: { en: 'Give them one of those roles first.', zh: '请先为其添加其中一个角色。' },
          values: { seat: unfit },
        });
      }
      await audit(tx, context, { action: 'committee.changed', subject: `committee:${project}`, before, after });
      return after;
    }),
});
