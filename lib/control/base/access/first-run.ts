import { announceChange } from '@/lib/adapters/database/changes';
import type { Database, Transaction } from '@/lib/adapters/database/client';
import { DEFAULT_POLICIES } from '@/lib/domain/release/policy';
import { audit } from '../audit/audit';
import { hashPassword } from './credentials';
import { createInvite } from './invites';

export const DEFAULT_PROJECT = 'default';

export async function createProject(tx: Transaction, id: string, name: string) {
  await tx.project.create({ data: { id, name } });
  await tx.environment.createMany({
    data: Object.entries(DEFAULT_POLICIES).map(([environment, policy]) => ({ project: id, id: environment, policy })),
  });
}

export async function createFirstAdmin(
  tx: Transaction,
  { passwordHash, ...person }: { email: string; name: string; passwordHash: string },
) {
  const user = await tx.user.create({ data: person });
  const members = { create: { project: DEFAULT_PROJECT, userId: user.id, roles: ['admin' as const] } };
  await tx.credential.create({ data: { userId: user.id, passwordHash, members } });
  await tx.invite.deleteMany({ where: { userId: null } });
  const by = { project: DEFAULT_PROJECT, actor: { userId: user.id, name: user.name } };
  await audit(tx, by, {
    action: 'member.added',
    subject: `member:${user.id}`,
    after: { name: user.name, roles: ['admin'] },
  });
  return by;
}

/** Makes what a new install needs. Returns the path of the set-up link while there is no admin. */
export async function prepareInstall(
  db: Database,
  admin?: { email: string; password: string },
): Promise<string | undefined> {
  if (await db.user.findFirst({ select: { id: true } })) return;
  const person = admin && {
    email: admin.email,
    name: admin.email.replace(/@.*/, ''),
    passwordHash: await hashPassword(admin.password),
  };
  return db.$transaction(async (tx) => {
    // Replicas that start together take turns here.
    await announceChange(tx);
    if (!(await tx.project.findUnique({ where: { id: DEFAULT_PROJECT } })))
      await createProject(tx, DEFAULT_PROJECT, 'Default');
    if (await tx.user.findFirst({ select: { id: true } })) return;
    if (!person) return createInvite(tx);
    await createFirstAdmin(tx, person);
  });
}
