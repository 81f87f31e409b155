import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { Email, Password, PersonName } from '@/lib/domain/access/account';
import { ROLES, type Role } from '@/lib/domain/access/permissions';
import { Problem } from '@/lib/domain/problem';
import { DEFAULT_POLICIES, justMe } from '@/lib/domain/release/policy';
import { hashPassword, matchingPassword } from './credentials';
import { createFirstAdmin } from './first-run';
import { readInvite, spendInvite } from './invites';
import { dropUnusedCredentials, endLinks, lockAccount } from './reach';

const Account = z.object({ email: z.string(), name: z.string() });

/** Sets the password of these credentials, which ends their logins, their sign-on and any link that could replace them. */
async function setPassword(tx: Transaction, userId: string, ids: string[], passwordHash: string, action: string) {
  await tx.credential.updateMany({ where: { id: { in: ids } }, data: { passwordHash, ssoSubject: null } });
  await dropUnusedCredentials(tx, userId);
  const { name, email, members } = await tx.user.findUniqueOrThrow({
    where: { id: userId },
    include: { members: true },
  });
  const projects = members.filter(({ credentialId }) => ids.includes(credentialId)).map(({ project }) => project);
  await endLinks(tx, userId, projects);
  // Single sign-on opens every project, so the password of only some must not end it.
  if (projects.length === members.length)
    await tx.user.update({ where: { id: userId }, data: { loginEpoch: { increment: 1 } } });
  for (const project of projects)
    await audit(tx, { project, actor: { userId, name } }, { action, subject: `member:${userId}` });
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
  handler: async ({ token }, { db }) => (await readInvite(db, token)).user,
});

export const acceptInvite = operation({
  name: 'invites.accept',
  summary: 'Choose a password with an invite link',
  route: 'POST /invites/{token}',
  permission: 'anyone',
  input: z.object({ token: z.string(), password: Password }),
  output: Account,
  async handler({ token, password }, { db }) {
    const { id: userId } = (await readInvite(db, token)).user;
    const passwordHash = await hashPassword(password);
    return db.$transaction(async (tx) => {
      await lockAccount(tx, userId);
      const { issuerId, projects } = await readInvite(tx, token);
      await spendInvite(tx, token, userId);
      const { id } = await tx.credential.create({ data: { userId, issuerId } });
      await tx.member.updateMany({ where: { userId, project: { in: projects } }, data: { credentialId: id } });
      return setPassword(tx, userId, [id], passwordHash, 'member.link_used');
    });
  },
});

export const getMe = operation({
  name: 'me.get',
  summary: 'The person who is signed in, and the projects that this login opens',
  route: 'GET /me',
  permission: 'signed-in',
  input: z.object({}),
  output: Account.extend({
    id: z.string(),
    projects: z.array(z.object({ id: z.string(), name: z.string(), roles: z.array(z.enum(ROLES)) })),
  }),
  async handler(_, { db, userId, credentials }) {
    const include = { members: { where: { credentialId: { in: credentials } } } };
    const { members, ...user } = await db.user.findUniqueOrThrow({ where: { id: userId }, include });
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
  summary: 'Change your password, which ends every login made with it',
  route: 'POST /me/password',
  permission: 'signed-in',
  input: z.object({ current: z.string().max(256), password: Password }),
  output: Account,
  async handler({ current, password }, { db, userId, credentials }) {
    const stored = await db.credential.findMany({ where: { id: { in: credentials } } });
    const ids = (await matchingPassword(current, stored)).map(({ id }) => id);
    if (!ids.length) {
      throw new Problem(403, 'wrong_password', {
        cause: { en: 'The current password is wrong.', zh: '当前密码不正确。' },
      });
    }
    const passwordHash = await hashPassword(password);
    return db.$transaction(async (tx) => {
      await lockAccount(tx, userId);
      return setPassword(tx, userId, ids, passwordHash, 'member.password_changed');
    });
  },
});
