import { z } from 'zod';
import type { Transaction } from '@/lib/adapters/database/client';
import type { Credential, Member, User } from '@/lib/adapters/database/generated/client';
import { audit } from '@/lib/control/base/audit/audit';
import { operation } from '@/lib/control/base/operation';
import { listOf, pageOf, paging } from '@/lib/control/base/paging';
import { BaseState, refuseStale } from '@/lib/control/base/stale';
import { Email, Password, PersonName } from '@/lib/domain/access/account';
import { ROLES } from '@/lib/domain/access/permissions';
import { notFound, Problem } from '@/lib/domain/problem';
import { hooksFor } from '@/lib/serving/platform/hooks';
import { hashPassword, matchingPassword } from './credentials';
import { createInvite } from './invites';
import {
  dropUnusedCredentials,
  endLinks,
  findTrustedCredential,
  issuerOf,
  lockAccount,
  projectsOpenedBy,
} from './reach';

const Roles = z
  .array(z.enum(ROLES))
  .min(1)
  .transform((roles) => [...new Set(roles)]);
const MemberView = z.object({
  id: z.string(),
  email: z.string(),
  name: z.string(),
  roles: z.array(z.enum(ROLES)),
  invited: z.boolean().describe('Has not signed in or chosen a password yet'),
});

const include = { user: true, credential: true };
const view = ({ user, credential, roles }: Pick<Member, 'roles'> & { user: User; credential: Credential }) => ({
  ...user,
  roles,
  invited: !credential.passwordHash && !user.ssoSubject,
});

/** Locks the project first, so that two admins cannot remove each other at once. */
async function lockMember(tx: Transaction, project: string, userId: string) {
  await tx.$executeRaw`SELECT FROM "Project" WHERE id = ${project} FOR UPDATE`;
  const member = await tx.member.findUnique({ where: { project_userId: { project, userId } }, include });
  if (!member) throw notFound({ en: 'member', zh: '成员' }, userId);
  return member;
}

async function keepAnAdmin(tx: Transaction, project: string) {
  const canSignIn = [{ credential: { passwordHash: { not: null } } }, { user: { ssoSubject: { not: null } } }];
  if (await tx.member.findFirst({ where: { project, roles: { has: 'admin' }, OR: canSignIn } })) return;
  throw new Problem(409, 'last_admin', {
    cause: { en: 'The project would be left without an admin.', zh: '这样项目将没有管理员。' },
    fix: { en: 'Make someone else an admin first.', zh: '请先把另一位成员设为管理员。' },
  });
}

export const listMembers = operation({
  name: 'members.list',
  summary: 'The members and their roles',
  route: 'GET /members',
  permission: 'project:read',
  input: z.object(paging),
  output: listOf(MemberView),
  async handler({ limit, cursor }, { db, project }) {
    const found = await db.member.findMany({
      where: { project, user: { email: { gt: cursor } } },
      include,
      orderBy: { user: { email: 'asc' } },
      take: limit + 1,
    });
    return pageOf(found.map(view), limit, ({ email }) => email);
  },
});

export const addMember = operation({
  name: 'members.add',
  summary: 'Add a member. Without a password, the reply holds an invite link.',
  route: 'POST /members',
  permission: 'member:manage',
  input: z.object({ email: Email, name: PersonName, roles: Roles, password: Password.optional() }),
  output: MemberView.extend({ inviteLink: z.string().optional() }),
  status: 201,
  async handler({ email, name, roles, password }, context) {
    const { db, project } = context;
    const passwordHash = password && (await hashPassword(password));
    return db.$transaction(async (tx) => {
      await tx.user.createMany({ data: { email, name }, skipDuplicates: true });
      const { id: userId } = await tx.user.findUniqueOrThrow({ where: { email } });
      await lockAccount(tx, userId);
      // A former member starts afresh, like a new one.
      const fresh = await tx.user.updateMany({
        where: { email, members: { none: {} } },
        data: { name, ssoSubject: null, loginEpoch: { increment: 1 } },
      });
      if (fresh.count) await tx.invite.deleteMany({ where: { userId } });
      await dropUnusedCredentials(tx, userId);
      const issued = { userId, issuerId: await issuerOf(tx, context) };
      const trusted = await findTrustedCredential(tx, project, userId);
      // A password in the call always opens this project, and never replaces one that opens another.
      const [kept] = trusted && password ? await matchingPassword(password, [trusted]) : [trusted];
      const credential = kept ?? (await tx.credential.create({ data: { ...issued, passwordHash } }));
      const data = { project, userId, roles, credentialId: credential.id };
      const added = await tx.member.createMany({ data, skipDuplicates: true });
      if (added.count === 0) {
        throw new Problem(409, 'already_member', {
          cause: { en: `${email} is already a member.`, zh: `${email} 已经是成员。` },
        });
      }
      const user = await tx.user.findUniqueOrThrow({ where: { email } });
      const inviteLink = credential.passwordHash ? undefined : context.origin + (await createInvite(tx, issued));
      await audit(tx, context, {
        action: 'member.added',
        subject: `member:${user.id}`,
        after: { name: user.name, roles },
      });
      return { ...view({ user, credential, roles }), inviteLink };
    });
  },
});

export const changeRoles = operation({
  name: 'members.changeRoles',
  summary: "Change a member's roles",
  route: 'PATCH /members/{id}',
  permission: 'member:manage',
  input: z.object({ id: z.string(), roles: Roles, base: BaseState }),
  output: MemberView,
  handler: ({ id, roles, base }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      const before = await lockMember(tx, project, id);
      refuseStale(base, { roles: before.roles });
      await tx.member.update({ where: { project_userId: { project, userId: id } }, data: { roles } });
      await keepAnAdmin(tx, project);
      const after = { name: before.user.name, roles };
      await audit(tx, context, {
        action: 'member.changed',
        subject: `member:${id}`,
        before: { roles: before.roles },
        after,
      });
      for (const changed of hooksFor('membersChanged')) await changed(tx, context);
      return view({ ...before, roles });
    }),
});

export const removeMember = operation({
  name: 'members.remove',
  summary: 'Remove a member and revoke their deploy keys. Runtime keys go on serving customers.',
  route: 'DELETE /members/{id}',
  permission: 'member:manage',
  input: z.object({ id: z.string() }),
  output: MemberView,
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const { project } = context;
      const member = await lockMember(tx, project, id);
      await tx.member.delete({ where: { project_userId: { project, userId: id } } });
      await keepAnAdmin(tx, project);
      await tx.key.updateMany({
        where: { project, ownerId: id, scope: 'deploy', revokedAt: null },
        data: { revokedAt: new Date() },
      });
      const before = { name: member.user.name, roles: member.roles };
      await audit(tx, context, { action: 'member.removed', subject: `member:${id}`, before });
      for (const changed of hooksFor('membersChanged')) await changed(tx, context);
      return view(member);
    }),
});

export const inviteAgain = operation({
  name: 'members.invite',
  summary: 'Make a new link with which a member chooses a password, for the projects that you administer',
  route: 'POST /members/{id}/invite',
  permission: 'member:manage',
  input: z.object({ id: z.string() }),
  output: z.object({ inviteLink: z.string() }),
  handler: ({ id }, context) =>
    context.db.$transaction(async (tx) => {
      const { user } = await lockMember(tx, context.project, id);
      const issuerId = await issuerOf(tx, context);
      await endLinks(tx, id, await projectsOpenedBy(tx, issuerId, id));
      const path = await createInvite(tx, { userId: id, issuerId });
      await audit(tx, context, { action: 'member.invited', subject: `member:${id}`, after: { name: user.name } });
      return { inviteLink: context.origin + path };
    }),
});
