import type { Transaction } from '@/lib/adapters/database/client';
import type { Motion } from '@/lib/domain/committee/motion';
import { DEFAULT_RULES, holdersOf } from '@/lib/domain/committee/seats';
import { notFound } from '@/lib/domain/problem';
import type { Pin } from '@/lib/domain/release/changes';

export const motionSubject = ({ id }: { id: string }) => `motion:${id}`;

export async function findMotion(db: Transaction, project: string, id: string): Promise<Motion> {
  const row = await db.motion.findFirst({ where: { id, project } });
  if (!row) throw notFound({ en: 'motion', zh: '议案' }, id);
  return row;
}

/** A condition for each of these versions, met by the motions that decide on it. */
export const deciding = (versions: Pin[]) =>
  versions.map(({ fingerprint }) => ({ proposals: { array_contains: [{ versions: [{ fingerprint }] }] } }));

type Named = { project: string; environment: string; bundle: string; contents?: Pin[] };

/** The motions that name a bundle, or any of the versions given with it, newest first. */
export function motionsOn(db: Transaction, { project, environment, bundle, contents = [] }: Named) {
  const where = { project, environment, OR: [{ proposals: { array_contains: [{ bundle }] } }, ...deciding(contents)] };
  return db.motion.findMany({ where, orderBy: { number: 'desc' } });
}

/** The vote that is deciding whether this release may start. */
export function ballotOf(db: Transaction, { project, id }: { project: string; id: string }) {
  return db.motion.findFirst({
    where: { project, state: 'open', kind: { not: 'review' }, proposals: { array_contains: [{ id }] } },
  });
}

export async function readCommittee(db: Transaction, project: string) {
  const stored = await db.committee.findUnique({ where: { project } });
  const { quorum, votingTime, seats } = stored ?? { ...DEFAULT_RULES, seats: {} };
  const ids = Object.values<string>(seats);
  const include = { user: { select: { name: true } } };
  const members = ids.length ? await db.member.findMany({ where: { project, userId: { in: ids } }, include }) : [];
  const people = members.map(({ userId, user, roles }) => ({ id: userId, name: user.name, roles }));
  return { quorum, votingTime, holders: holdersOf(seats, people) };
}
