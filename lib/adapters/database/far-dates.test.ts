import fs from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { expect, onTestFinished, test } from 'vitest';

const FOLDER = 'prisma/migrations';
const sqlOf = (name: string) => fs.readFileSync(`${FOLDER}/${name}/migration.sql`, 'utf8');

test('moments that were saved past the year 9999 become its end', async () => {
  const db = await PGlite.create();
  onTestFinished(() => db.close());
  const migrations = fs
    .readdirSync(FOLDER)
    .filter((name) => /^\d+_/.test(name))
    .sort();
  const repair = migrations.findIndex((name) => name.endsWith('_scheduled_context'));
  for (const name of migrations.slice(0, repair)) await db.exec(sqlOf(name));
  const far = "'9999-12-31T23:59:59-08:00'";
  // The rows need no project or owner.
  await db.exec(`SET session_replication_role = replica;
    INSERT INTO "Key" (id, project, environment, name, scope, hash, hint, "ownerId", "expiresAt")
      VALUES ('k', 'p', 'e', 'k', 'runtime', 'h', 'h', 'u', ${far});
    INSERT INTO "Meeting" (id, project, number, title, "heldAt") VALUES ('m', 'p', 1, 'm', ${far});
    INSERT INTO "ContextEntry"
      VALUES ('p', 'e', 'event', 'a', '', NULL, ${far}, now()), ('p', 'e', 'value', 'b', '', ${far}, NULL, now())`);
  for (const name of migrations.slice(repair)) await db.exec(sqlOf(name));

  const end = new Date('9999-12-31T23:59:59.999Z');
  const rowsOf = async (sql: string) => (await db.query(sql)).rows;
  expect(await rowsOf('SELECT "expiresAt", "heldAt" FROM "Key", "Meeting"')).toEqual([{ expiresAt: end, heldAt: end }]);
  expect(await rowsOf('SELECT "startsAt", "endsAt" FROM "ContextEntry" ORDER BY name')).toEqual([
    { startsAt: new Date(0), endsAt: end },
    { startsAt: end, endsAt: null },
  ]);
}, 120_000);
