import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { Role } from '@/lib/domain/access/permissions';
import { Problem } from '@/lib/domain/problem';
import { DEFAULT_POLICIES, justMe } from '@/lib/domain/release/policy';
import { audit } from '../audit/audit';
import { operation } from '../operation';
import { Email, hashPassword, Password, PersonName, passwordMatches } from './credentials';
import { createFirstAdmin } from './first-run';
import { invitedUser, spendInvite } from './invites';

const Account = z.object({ email: z.string(), name: z.string() });

/** Ends the person's sessions, and any link with which somebody else could choose their password. */
async function setPassword(tx: Transaction, id: string, passwordHash: string, action: string) {
  await tx.invite.deleteMany({ where: { userId: id } });
  const data = { passwordHash, loginEpoch: { increment: 1 } };
  const { name, email, members } = await tx.user.update({ where: { id }, data, include: { members: true } });
  for (const { project } of members)
    await audit(tx, { project, actor: { userId: id, name } }, { action, subject: `member:${id}` });
  return { name, email };
}

export const getSetup = operation({
  name: 'setup.get',
  summary: 'Whether this install still needs its first admin',
  route: 'GET /setup',
  permission: 'anyone',
  input: z.object({}),
  output: z.object({ needed: z.boolean() }),
  handler: async (_, { db }) => ({ needed: !(await db.user.findFirst({ select: { id: true } })) }),
});

export const completeSetup = operation({
  name: 'setup.complete',
  summary: 'Create the first admin, with the token that the first start printed',
  route: 'POST /setup',
  permission: 'anyone',
  input: z.object({
    token: z.string(),
    email: Email,
    name: PersonName,
    password: Password,
    justMe: z.boolean().default(false),
  }),
  output: Account,
  async handler({ token, email, name, password, justMe: alone }, { db }) {
    const passwordHash = await hashPassword(password);
    await db.$transaction(async (tx) => {
      await spendInvite(tx, token, null);
      const by = await createFirstAdmin(tx, { email, name, passwordHash });
      if (!alone) return;
      const before = DEFAULT_POLICIES.production;
      const after = justMe(before);
      await tx.environment.update({
        where: { project_id: { project: by.project, id: 'production' } },
        data: { policy: after },
      });
      await audit(tx, by, {
        action: 'environment.changed',
        subject: 'environment:production',
        before: { policy: before },
        after: { policy: after },
      });
    });
    return { email, name };
  },
});

export const getInvite = operation({
  name: 'invites.get',
  summary: 'Whom an invite link is for',
  route: 'GET /invites/{token}',
  permission: 'anyone',
  input: z.object({ token: z.string() }),
  output: Account,
  handler: ({ token }, { db }) => invitedUser(db, token),
});

export const acceptInvite = operation({
  name: 'invites.accept',
  summary: 'Choose a password with an invite link',
  route: 'POST /invites/{token}',
  permission: 'anyone',
  input: z.object({ token: z.string(), password: Password }),
  output: Account,
  async handler({ token, password }, { db }) {
    const { id } = await invitedUser(db, token);
    const passwordHash = await hashPassword(password);
    return db.$transaction(async (tx) => {
      await spendInvite(tx, token, id);
      return setPassword(tx, id, passwordHash, 'member.link_used');
    });
  },
});

export const getMe = operation({
  name: 'me.get',
  summary: 'The person who is signed in, and their projects',
  route: 'GET /me',
  permission: 'signed-in',
  input: z.object({}),
  output: Account.extend({
    id: z.string(),
    projects: z.array(z.object({ id: z.string(), name: z.string(), roles: z.array(Role) })),
  }),
  async handler(_, { db, userId }) {
    const { members, ...user } = await db.user.findUniqueOrThrow({ where: { id: userId }, include: { members: true } });
    const roles = new Map(members.map((member) => [member.project, member.roles as Role[]]));
    const projects = await db.project.findMany({
      where: { id: { in: [...roles.keys()] } },
      orderBy: { createdAt: 'asc' },
    });
    return { ...user, projects: projects.map((project) => ({ ...project, roles: roles.get(project.id) ?? [] })) };
  },
});

export const changePassword = operation({
  name: 'me.changePassword',
  summary: 'Change your password, which signs you out everywhere',
  route: 'POST /me/password',
  permission: 'signed-in',
  input: z.object({ current: z.string().max(256), password: Password }),
  output: Account,
  async handler({ current, password }, { db, userId }) {
    const user = await db.user.findUniqueOrThrow({ where: { id: userId } });
    if (!(await passwordMatches(current, user.passwordHash))) {
      throw new Problem(403, 'wrong_password', {
        cause: { en: 'The current password is wrong.', zh: '当前密码不正确。' },
      });
    }
    const passwordHash = await hashPassword(password);
    return db.$transaction((tx) => setPassword(tx, userId, passwordHash, 'member.password_changed'));
  },
});
