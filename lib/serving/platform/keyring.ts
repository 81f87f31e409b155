import { hash } from 'node:crypto';
import type { Changes } from '@/lib/adapters/database/changes';
import { type Database, select } from '@/lib/adapters/database/client';
import type { Key } from '@/lib/adapters/database/generated/client';
import { Problem } from '@/lib/domain/problem';

export type KeyScope = 'runtime' | 'deploy';
/** `promptIds` holds the names that its default prompt or its provider must never answer to. */
export type KeyInForce = Key & { promptIds: ReadonlySet<string> };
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

/** A deleted prompt keeps its revisions, so a key with a provider knows every id that its project has had. */
const KEYS_IN_FORCE = `
  WITH live AS (SELECT * FROM "Key" WHERE "revokedAt" IS NULL),
  saved AS (
    SELECT project, array_agg(id ORDER BY id) AS ids FROM "Prompt"
    WHERE project IN (SELECT project FROM live WHERE "defaultPrompt" IS NOT NULL) GROUP BY project),
  ever AS (
    SELECT project, array_agg(DISTINCT prompt) AS ids FROM "PromptRevision"
    WHERE project IN (SELECT project FROM live WHERE provider IS NOT NULL) GROUP BY project)
  SELECT live.*, CASE WHEN provider IS NOT NULL THEN ever.ids WHEN "defaultPrompt" IS NOT NULL THEN saved.ids END AS "promptIds"
  FROM live LEFT JOIN saved USING (project) LEFT JOIN ever USING (project)`;

/** Every key in force, held in memory so that checking one touches no database. */
export async function createKeyring(db: Database, changes: Changes) {
  let byHash = new Map<string, KeyInForce>();
  const read = () => select<Key & { promptIds: string[] | null }>(db, KEYS_IN_FORCE);
  await changes.followWithSnapshot('keys', read, (keys) => {
    byHash = new Map(keys.map((key) => [key.hash, { ...key, promptIds: new Set(key.promptIds) }]));
  });

  return {
    /** The key that an Authorization header names, or a Problem. */
    check(authorization: string | null | undefined, scope: KeyScope): KeyInForce {
      const key = byHash.get(hashToken(authorization?.replace(/^bearer\s+/i, '') ?? ''));
      if (!key || (key.expiresAt && key.expiresAt.getTime() <= Date.now())) throw unknownKey();
      if (key.scope !== scope) throw wrongScope(scope);
      return key;
    },
  };
}
