import { z } from 'zod';
import type { Prisma, Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { notFound } from '@/lib/domain/problem';
import { PROMPT } from '@/lib/serving/bundles/versions';
import { lockPrompt } from './save';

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

const Owners = listOf(z.object({ id: z.string(), name: z.string() }));

export const listOwners = operation({
  name: 'prompts.owners',
  summary: 'Who answers for a prompt',
  route: 'GET /prompts/{id}/owners',
  permission: 'project:read',
  input: z.object({ id: z.string() }),
  output: Owners,
  async handler({ id }, { db, project }) {
    if (!(await db.prompt.count({ where: { project, id } }))) throw notFound(PROMPT, id);
    return { items: await ownersOf(db, project, id), next: null };
  },
});

export const setOwners = operation({
  name: 'prompts.setOwners',
  summary: 'Name the members who answer for a prompt',
  route: 'PUT /prompts/{id}/owners',
  permission: 'prompt:write',
  input: z.object({ id: z.string(), owners: z.array(z.string()).min(1).max(20), base: BaseState }),
  output: Owners,
  handler: ({ id: prompt, owners, base }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      if (!(await lockPrompt(tx, project, prompt))) throw notFound(PROMPT, prompt);
      const members = await tx.member.findMany({ where: { project, userId: { in: owners } } });
      const stranger = owners.find((id) => !members.some(({ userId }) => userId === id));
      if (stranger !== undefined) throw notFound({ en: 'member', zh: '成员' }, stranger);

      const before = await ownersOf(tx, project, prompt);
      refuseStale(base, { owners: before.map(({ id }) => id).sort() });
      await tx.promptOwner.deleteMany({ where: { project, prompt } });
      await tx.promptOwner.createMany({ data: members.map(({ userId }) => ({ project, prompt, userId })) });
      const items = await ownersOf(tx, project, prompt);
      const named = (people: typeof items) => ({ owners: people.map(({ name }) => name) });
      await audit(tx, context, {
        action: 'prompt.owners_changed',
        subject: `prompt:${prompt}`,
        before: named(before),
        after: named(items),
      });
      return { items, next: null };
    }),
});
