import type pg from 'pg';
import { appliedMigrations, namesInMigrations } from '../database/migrate';
import { hasTable, quote, readTables } from './tables';

export const stillRunning = () => new Error('Reins is running on this database. Stop every replica, then restore.');

/** A heartbeat alone may be that of a replica that was killed, and a connection alone somebody's psql. */
const RUNNING = `SELECT FROM "Replica" WHERE "seenAt" > now() - interval '20 seconds' AND EXISTS (
  SELECT FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()
    AND coalesce(backend_type, 'client backend') = 'client backend')`;

/** Drops what Reins keeps in this database, within the restore's transaction. */
export async function clearTarget(client: pg.Client, mayReplace: boolean) {
  const { tables } = await readTables(client);
  const hasLedger = await hasTable(client, '_prisma_migrations');
  if (!hasLedger && !tables.length) return;
  if (!hasLedger) throw new Error(`This database has another program's table "${tables[0]?.name}". Use an empty one.`);
  await appliedMigrations(client, 'The database to restore into').catch(({ message }) => {
    throw new Error(`${message} To go back to this backup, restore into an empty database or REINS_DATA folder.`);
  });
  if ((await hasTable(client, '"Replica"')) && (await client.query(RUNNING)).rowCount) throw stillRunning();
  if (!mayReplace)
    throw new Error('This database already holds data of Reins. To discard it for the backup, add --replace.');

  await client.query(`DROP TABLE ${['_prisma_migrations', ...tables.map(({ name }) => quote(name))]}`);
  await client.query('DROP SCHEMA IF EXISTS pgboss CASCADE');
  for (const kind of ['FUNCTION', 'TYPE'] as const)
    for (const name of namesInMigrations(kind)) await client.query(`DROP ${kind} IF EXISTS ${quote(name)}`);
}
