import type { Transaction } from '@/lib/adapters/database/client';
import { Problem } from '@/lib/domain/problem';
import { hashToken, newToken } from './credentials';

const VALID_MS = 7 * 86_400_000;

/** The path of a one-time link for this person, or for the first admin. It replaces their earlier links. */
export async function createInvite(tx: Transaction, userId: string | null): Promise<string> {
  const token = newToken();
  await tx.invite.deleteMany({ where: { userId } });
  await tx.invite.create({ data: { tokenHash: hashToken(token), userId, expiresAt: new Date(Date.now() + VALID_MS) } });
  return `/${userId ? 'join' : 'setup'}?token=${token}`;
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

export async function invitedUser(tx: Transaction, token: string) {
  const user = (await tx.invite.findFirst({ where: valid(token), include: { user: true } }))?.user;
  if (!user) throw spentLink();
  return user;
}

export async function spendInvite(tx: Transaction, token: string, userId: string | null) {
  const { count } = await tx.invite.deleteMany({ where: { ...valid(token), userId } });
  if (count === 0) throw spentLink();
}
