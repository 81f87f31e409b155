import type { Prisma, Transaction } from '@/lib/adapters/database/client';

/** The members who answer for a prompt: those named, else its first author, else the admins. */
export async function ownersOf(db: Transaction, project: string, prompt: string) {
  const named = await db.promptOwner.findMany({ where: { project, prompt } });
  const first = await db.promptRevision.findFirst({
    where: { project, prompt },
    orderBy: { number: 'asc' },
    select: { authorId: true },
  });
  const choices: Prisma.MemberWhereInput[] = [
    { userId: { in: named.map(({ userId }) => userId) } },
    { userId: first?.authorId ?? '' },
    { roles: { has: 'admin' } },
  ];
  for (const choice of choices) {
    const members = await db.member.findMany({
      where: { project, ...choice },
      select: { user: { select: { id: true, name: true, email: true } } },
    });
    if (members.length > 0) return members.map(({ user }) => user);
  }
  return [];
}
