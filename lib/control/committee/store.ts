import type { Transaction } from '@/lib/adapters/database/client';
import type { Motion as Row } from '@/lib/adapters/database/generated/client';
import type { Role } from '@/lib/domain/access/permissions';
import type { Motion } from '@/lib/domain/committee/motion';
import { DEFAULT_RULES, holdersOf, type Seat } from '@/lib/domain/committee/seats';
import { notFound } from '@/lib/domain/problem';

export const typed = (row: Row) => row as unknown as Motion;
export const subjectOf = ({ id }: { id: string }) => `motion:${id}`;

export async function findMotion(db: Transaction, project: string, id: string): Promise<Motion> {
  const row = await db.motion.findFirst({ where: { id, project } });
  if (!row) throw notFound({ en: 'motion', zh: '议案' }, id);
  return typed(row);
}

/** The motions that name a bundle, newest first. */
export async function motionsOn(db: Transaction, named: { project: string; environment: string; bundle: string }) {
  const { project, environment, bundle } = named;
  const where = { project, environment, proposals: { array_contains: [{ bundle }] } };
  return (await db.motion.findMany({ where, orderBy: { number: 'desc' } })).map(typed);
}

export async function readCommittee(db: Transaction, project: string) {
  const { quorum, votingTime, seats } = (await db.committee.findUnique({ where: { project } })) ?? {
    ...DEFAULT_RULES,
    seats: {},
  };
  const named = seats as Partial<Record<Seat, string>>;
  const ids = Object.values(named);
  const members = ids.length
    ? await db.member.findMany({
        where: { project, userId: { in: ids } },
        include: { user: { select: { name: true } } },
      })
    : [];
  const people = members.map(({ userId, user, roles }) => ({ id: userId, name: user.name, roles: roles as Role[] }));
  return { quorum, votingTime, holders: holdersOf(named, people) };
}
