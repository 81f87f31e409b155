import { hash, randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import pg from 'pg';
import { Umzug } from 'umzug';
import { INSTALL_ROOT } from '../install';

/** The lock and the table are Prisma's own, so its tools read this database too. */
const LOCK = 72707369;
const LEDGER = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz, migration_name varchar(255) NOT NULL,
  logs text, rolled_back_at timestamptz, started_at timestamptz NOT NULL DEFAULT now(),
  applied_steps_count integer NOT NULL DEFAULT 0)`;

export const MIGRATIONS = path.join(INSTALL_ROOT, 'prisma', 'migrations');

const readMigrations = () =>
  fs
    .readdirSync(MIGRATIONS)
    .filter((name) => /^\d+_/.test(name))
    .sort()
    .map((name) => {
      const sql = fs.readFileSync(path.join(MIGRATIONS, name, 'migration.sql'), 'utf8');
      return { name, sql, checksum: hash('sha256', sql) };
    });
type Migration = ReturnType<typeof readMigrations>[number];

async function alreadyApplied(client: pg.Client, known: Migration[]): Promise<string[]> {
  const { rows } = await client.query('SELECT migration_name AS name, checksum FROM _prisma_migrations');
  for (const { name, checksum } of rows) {
    const migration = known.find((candidate) => candidate.name === name);
    if (!migration)
      throw new Error(`This data was written by a newer Reins (migration ${name}). Upgrade Reins to open it.`);
    if (migration.checksum !== checksum)
      throw new Error(`Migration ${name} was edited after it ran. Restore the file.`);
  }
  return rows.map(({ name }) => name);
}

async function apply(client: pg.Client, { name, sql, checksum }: Migration) {
  await client.query('BEGIN');
  await client.query(sql);
  await client.query(
    'INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count) VALUES ($1, $2, $3, now(), 1)',
    [randomUUID(), checksum, name],
  );
  await client.query('COMMIT');
}

export async function migrate(url: string) {
  const client = new pg.Client({ connectionString: url });
  await client.connect();
  try {
    await client.query('SELECT pg_advisory_lock($1)', [LOCK]);
    await client.query(LEDGER);
    const known = readMigrations();
    await new Umzug({
      migrations: known.map((migration) => ({ name: migration.name, up: () => apply(client, migration) })),
      // `apply` logs each migration in its own transaction.
      storage: {
        executed: () => alreadyApplied(client, known),
        logMigration: async () => {},
        unlogMigration: async () => {},
      },
      logger: undefined,
    }).up();
    await client.query('SELECT pg_advisory_unlock($1)', [LOCK]);
  } finally {
    await client.end();
  }
}
