import type { Transaction } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import { DAY_MS } from '@/lib/domain/time';
import { hashToken } from '@/lib/serving/platform/keyring';
import { newToken } from './credentials';
import { projectsOpenedBy } from './reach';

const VALID_MS = 7 * DAY_MS;

/** The path of a one-time link for this person, or without one for the first admin. */
export async function createInvite(tx: Transaction, invited?: { userId: string; issuerId: string }): Promise<string> {
  const token = newToken();
  if (!invited) await tx.invite.deleteMany({ where: { userId: null } });
  const expiresAt = new Date(Date.now() + VALID_MS);
  await tx.invite.create({ data: { ...invited, tokenHash: hashToken(token), expiresAt } });
  return `/${invited ? 'join' : 'setup'}?token=${token}`;
}

const spentLink = () =>
  new Problem(403, 'invalid_link', {
    cause: { en: 'This link has expired or was already used.', zh: '此链接已过期或已被使用。' },
    fix: {
      en: 'Ask an admin for a new one. A set-up link is printed at each start, until the first admin exists.',
      zh: '请向管理员索取新链接。在第一位管理员创建之前，每次启动都会打印初始化链接。',
    },
  });

const valid = (token: string) => ({ tokenHash: hashToken(token), expiresAt: { gt: new Date() } });

/** Whom a link is for, and the projects that it opens now. It dies with its issuer's right to make it. */
export async function readInvite(tx: Transaction, token: string) {
  const { user, issuerId } = (await tx.invite.findFirst({ where: valid(token), include: { user: true } })) ?? {};
  const projects = user && issuerId ? await projectsOpenedBy(tx, issuerId, user.id) : [];
  if (!user || !projects.length) throw spentLink();
  return { user, issuerId, projects };
}

export async function spendInvite(tx: Transaction, token: string, userId: string | null) {
  const { count } = await tx.invite.deleteMany({ where: { ...valid(token), userId } });
  if (count === 0) throw spentLink();
}
