import { hash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type pg from 'pg';
import { INSTALL_ROOT } from '../install';
import { withSession } from './connection';
import { requireUsable } from './requirements';

/** The lock and the table are Prisma's own, so its tools read this database too. */
export const LOCK = 72707369;
export const CREATE_MIGRATIONS_TABLE = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz, migration_name varchar(255) NOT NULL,
  logs text, rolled_back_at timestamptz, started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0)`;

export const MIGRATIONS = path.join(INSTALL_ROOT, 'prisma', 'migrations');

export const readMigrations = () =>
  fs
    .readdirSync(MIGRATIONS)
    .filter((name) => /^\d+_/.test(name))
    .sort()
    .map((name) => {
      const sql = fs.readFileSync(path.join(MIGRATIONS, name, 'migration.sql'), 'utf8');
      return { name, sql, checksum: hash('sha256', sql) };
    });
type Migration = ReturnType<typeof readMigrations>[number];

/** The names that our migrations give to one kind of thing. The database may hold others' things too. */
export function namesInMigrations(kind: 'TABLE' | 'FUNCTION' | 'TYPE'): Set<string> {
  const making = new RegExp(`(?:CREATE (?:\\w+ )*?${kind}|RENAME TO)(?: IF NOT EXISTS)? "?(\\w+)`, 'g');
  return new Set(readMigrations().flatMap(({ sql }) => Array.from(sql.matchAll(making), ([, name = '']) => name)));
}

type Applied = Pick<Migration, 'name' | 'checksum'>;

/** Data that this release did not make, or would not have made so, is never opened. */
export function requireKnown(applied: Applied[], what: string) {
  const known = readMigrations();
  for (const { name, checksum } of applied) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration)
      throw new Error(
        `${what} was written by a newer Reins (migration ${name}), and was left as it is. Upgrade Reins to open it.`,
      );
    if (migration.checksum !== checksum)
      throw new Error(`Migration ${name} was edited after it ran. Restore the file.`);
  }
}

export async function appliedMigrations(client: pg.Client, what = 'This data'): Promise<Applied[]> {
  const { rows } = await client.query<Applied>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations ORDER BY finished_at, name',
  );
  requireKnown(rows, what);
  return rows;
}

/** Call it in a transaction. */
export async function applyMigration(client: pg.Client, { name, sql, checksum }: Migration) {
  await client.query(sql);
  await client.query(
    'INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count) VALUES ($1, $2, $3, clock_timestamp(), 1)',
    [randomUUID(), checksum, name],
  );
}

/** The lock lasts one transaction, since behind a pooler the next may run in another session. */
async function applyNext(client: pg.Client, known: Migration[]) {
  await client.query(`BEGIN; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0`);
  await client.query(`SELECT pg_advisory_xact_lock(${LOCK}); ${CREATE_MIGRATIONS_TABLE}`);
  const applied = new Set((await appliedMigrations(client)).map(({ name }) => name));
  const next = known.find(({ name }) => !applied.has(name));
  if (next) await applyMigration(client, next);
  await client.query('COMMIT');
  return next;
}

export const migrate = (url: string) =>
  withSession(url, async (client) => {
    await requireUsable(client, namesInMigrations('TABLE'));
    const known = readMigrations();
    while (await applyNext(client, known));
  });
