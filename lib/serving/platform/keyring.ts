import { hash } from 'node:crypto';
import type { Changes } from '@/lib/adapters/database/changes';
import { type Database, select } from '@/lib/adapters/database/client';
import type { Key } from '@/lib/adapters/database/generated/client';
import { Problem } from '@/lib/domain/problem';

export type KeyScope = 'runtime' | 'deploy';
export type Keyring = Awaited<ReturnType<typeof createKeyring>>;

/** Keys and links are random enough that a fast hash is safe. */
export const hashToken = (token: string) => hash('sha256', token);

const unknownKey = () =>
  new Problem(401, 'invalid_api_key', {
    cause: { en: 'The key is missing, unknown, expired or revoked.', zh: '密钥缺失、不存在、已过期或已被撤销。' },
    fix: {
      en: 'Create one in the panel and send it as "Authorization: Bearer <key>".',
      zh: '请在面板中创建密钥，并以“Authorization: Bearer <密钥>”发送。',
    },
  });

const wrongScope = (scope: KeyScope) =>
  new Problem(403, 'wrong_key_scope', {
    cause: { en: `This call needs a ${scope} key.`, zh: `此调用需要${scope === 'runtime' ? '运行' : '部署'}密钥。` },
  });

/** Every key in force, held in memory so that checking one touches no database. */
export async function createKeyring(db: Database, changes: Changes) {
  let byHash = new Map<string, Key>();
  const read = () => select<Key>(db, 'SELECT * FROM "Key" WHERE "revokedAt" IS NULL');
  await changes.followWithSnapshot('keys', read, (keys) => {
    byHash = new Map(keys.map((key) => [key.hash, key]));
  });

  return {
    /** The key that an Authorization header names, or a Problem. */
    check(authorization: string | null | undefined, scope: KeyScope): Key {
      const key = byHash.get(hashToken(authorization?.replace(/^bearer\s+/i, '') ?? ''));
      if (!key || (key.expiresAt && key.expiresAt.getTime() <= Date.now())) throw unknownKey();
      if (key.scope !== scope) throw wrongScope(scope);
      return key;
    },
  };
}
