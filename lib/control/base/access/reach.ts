import type { Transaction } from '@/lib/adapters/database/client';
import type { Context } from '@/lib/control/base/operation';

// Addresses are not verified, and whoever chose a password or saw its link can sign in with it. So a password opens
// only projects that its issuer administers. Issuers are named by credential, not by account: one project's admin can
// hold a password to the account of another's.

/** Changes to one account's credentials take turns. */
export const lockAccount = (tx: Transaction, id: string) =>
  tx.$executeRaw`SELECT FROM "User" WHERE id = ${id} FOR NO KEY UPDATE`;

/** The credential under which the caller acts in this project. */
export async function issuerOf(tx: Transaction, { project, actor: { userId } }: Context) {
  return (await tx.member.findUniqueOrThrow({ where: { project_userId: { project, userId } } })).credentialId;
}

/** The credentials that administer any of these projects. */
async function adminsOf(tx: Transaction, projects: string[]) {
  const admins = await tx.member.findMany({ where: { project: { in: projects }, roles: { has: 'admin' } } });
  return admins.map(({ credentialId }) => credentialId);
}

/** A password of this person that nobody but they and this project's own admins can have chosen. */
export async function findTrustedCredential(tx: Transaction, project: string, userId: string) {
  const issuers = [{ issuerId: null }, { issuerId: { in: await adminsOf(tx, [project]) } }];
  return tx.credential.findFirst({
    where: { userId, passwordHash: { not: null }, members: { some: {} }, OR: issuers },
    orderBy: { members: { _count: 'desc' } },
  });
}

/** The person's projects that a link from this issuer opens. */
export async function projectsOpenedBy(tx: Transaction, issuerId: string, userId: string) {
  const administered = await tx.member.findMany({ where: { credentialId: issuerId, roles: { has: 'admin' } } });
  const where = { userId, project: { in: administered.map(({ project }) => project) } };
  return (await tx.member.findMany({ where })).map(({ project }) => project);
}

/**
 * Ends the links with which somebody could choose this person's password for any of these projects, except one that
 * is still their way into another.
 */
export async function endLinks(tx: Transaction, userId: string, projects: string[]) {
  const where = { userId, project: { notIn: projects }, credential: { passwordHash: null } };
  const waiting = (await tx.member.findMany({ where })).map(({ project }) => project);
  const stillNeeded = await adminsOf(tx, waiting);
  await tx.invite.deleteMany({ where: { userId, issuerId: { in: await adminsOf(tx, projects), notIn: stillNeeded } } });
}

/** Ends the passwords, and with them the logins, that open nothing any more. */
export const dropUnusedCredentials = (tx: Transaction, userId: string) =>
  tx.credential.deleteMany({ where: { userId, members: { none: {} } } });
