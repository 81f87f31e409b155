import type pg from 'pg';
import { applyMigration, CREATE_MIGRATIONS_TABLE, LOCK, namesInMigrations, readMigrations } from '../database/migrate';
import { requireUsable } from '../database/requirements';
import { BackupSection, type Header, readBackupLines } from './file';
import { loadQueue } from './jobs';
import { type DatabaseTable, quote, readTables, TEXT_FORMAT_SETTINGS } from './tables';
import { clearTarget } from './target';

/** Lifts references and triggers, such as the audit log's, and gives the statements that bring them back. */
async function openForLoading(client: pg.Client, tables: DatabaseTable[]): Promise<string[]> {
  const names = tables.map(({ name }) => quote(name));
  const { rows: references } = await client.query(
    `SELECT conrelid::regclass::text AS table, conname AS name, pg_get_constraintdef(oid) AS definition
      FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY($1::regclass[])`,
    [names],
  );
  const lifting = [
    ...references.map(({ table, name }) => `ALTER TABLE ${table} DROP CONSTRAINT ${quote(name)}`),
    ...names.map((name) => `ALTER TABLE ${name} DISABLE TRIGGER USER`),
    // Rows that a migration put there are in the backup too.
    ...names.map((name) => `DELETE FROM ${name}`),
  ];
  await client.query(lifting.join('; '));
  return [
    ...names.map((name) => `ALTER TABLE ${name} ENABLE TRIGGER USER`),
    ...references.map(
      ({ table, name, definition }) => `ALTER TABLE ${table} ADD CONSTRAINT ${quote(name)} ${definition}`,
    ),
  ];
}

/** Makes the table if it is a partition, and gives the statement that takes one line of its rows. */
async function startTable(client: pg.Client, tables: DatabaseTable[], part: Extract<BackupSection, { table: string }>) {
  const { table, columns, partition } = part;
  const known = tables.find(({ name }) => name === (partition?.of ?? table))?.columns;
  const values = columns.map((column, at) => {
    const type = known?.find(({ name }) => name === column)?.type;
    if (!type) throw new Error(`The backup has a column ${table}.${column} that its migrations do not make.`);
    return `(cells ->> ${at})::${type}`;
  });
  if (partition)
    await client.query(`CREATE TABLE ${quote(table)} PARTITION OF ${quote(partition.of)} ${partition.bound}`);
  return `INSERT INTO ${quote(table)} (${columns.map(quote)}) OVERRIDING SYSTEM VALUE
    SELECT ${values} FROM jsonb_array_elements($1::jsonb) AS cells`;
}

async function loadParts(client: pg.Client, file: string, tables: DatabaseTable[], report: (share: number) => void) {
  let insert = '';
  let rows = 0;
  const lines = readBackupLines(file, report);
  await lines.next();
  for await (const line of lines) {
    if (line.startsWith('[')) {
      rows += (await client.query(insert, [line])).rowCount ?? 0;
      continue;
    }
    const part = BackupSection.parse(JSON.parse(line));
    if ('table' in part) insert = await startTable(client, tables, part);
    if ('sequence' in part)
      await client.query('SELECT setval(to_regclass($1), $2)', [quote(part.sequence), part.value]);
    if ('queue' in part) await loadQueue(client, part);
  }
  return rows;
}

/** `settle` is the last step before the commit. */
type Loading = { file: string; header: Header; mayReplace: boolean; settle(client: pg.Client): Promise<unknown> };

/**
 * Rebuilds the database as the backup's release knew it, fills it, and migrates it to this release. It is all one
 * transaction, so a failure changes nothing.
 */
export async function loadBackup(
  client: pg.Client,
  { file, header, mayReplace, settle }: Loading,
  report: (share: number) => void,
) {
  await client.query(`BEGIN; ${TEXT_FORMAT_SETTINGS}; SELECT pg_advisory_xact_lock(${LOCK})`);
  await requireUsable(client, namesInMigrations('TABLE'));
  await clearTarget(client, mayReplace);
  // The job queue has gone too, and making it again needs more than using it.
  await requireUsable(client, []);
  await client.query(CREATE_MIGRATIONS_TABLE);
  const known = readMigrations();
  const earlier = header.migrations.flatMap(({ name }) => known.filter((migration) => migration.name === name));
  const later = known.filter((migration) => !earlier.includes(migration));

  for (const migration of earlier) await applyMigration(client, migration);
  const { tables } = await readTables(client);
  const closing = await openForLoading(client, tables);
  const rows = await loadParts(client, file, tables, report);
  await client.query([...closing, `ANALYZE ${tables.map(({ name }) => quote(name))}`].join('; '));
  for (const migration of later) await applyMigration(client, migration);
  await settle(client);
  const install: string | undefined = (await client.query('SELECT install FROM "ChangeCounter"')).rows[0]?.install;
  await client.query('COMMIT');
  return { rows, migrations: later.length, install };
}
