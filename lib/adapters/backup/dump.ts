import type pg from 'pg';
import { appliedMigrations } from '../database/migrate';
import { BACKUP_FORMAT, backupLine, END, type Header, writeBackup } from './file';
import { readQueues } from './jobs';
import { type DatabaseTable, quote, readTables, TEXT_FORMAT_SETTINGS } from './tables';

const LINE_CHARACTERS = 1 << 20;

const AT_ONCE = { rows: 2000, bytes: 16 << 20 };

/** By the largest row. PostgreSQL knows the length of text and bytes without reading them. */
async function rowsAtOnce(client: pg.Client, { name, columns, hasLargeValues }: DatabaseTable) {
  if (!hasLargeValues) return AT_ONCE.rows;
  const sizes = columns.map(
    ({ name, type }) =>
      `coalesce(${/^(text|bytea)$/.test(type) ? 'octet_length' : 'pg_column_size'}(${quote(name)}), 0)`,
  );
  const { rows } = await client.query(`SELECT max(${sizes.join(' + ')}) AS largest FROM ONLY ${quote(name)}`);
  return Math.min(AT_ONCE.rows, Math.ceil(AT_ONCE.bytes / rows[0].largest));
}

/** Lines of rows, each row a list of its values as text. */
async function* rowLines(client: pg.Client, table: DatabaseTable, count: (rows: number) => void) {
  const values = table.columns.map(({ name }) => `${quote(name)}::text`);
  await client.query(`DECLARE dumped NO SCROLL CURSOR FOR SELECT ${values} FROM ONLY ${quote(table.name)}`);
  const text = `FETCH ${await rowsAtOnce(client, table)} FROM dumped`;
  let [line, length] = [[] as string[], 0];
  for (;;) {
    const { rows } = await client.query({ text, rowMode: 'array' });
    if (!rows.length) break;
    count(rows.length);
    for (const row of rows.map((row) => JSON.stringify(row))) {
      line.push(row);
      length += row.length;
      if (length < LINE_CHARACTERS) continue;
      yield `[${line}]\n`;
      [line, length] = [[], 0];
    }
  }
  if (length) yield `[${line}]\n`;
  await client.query('CLOSE dumped');
}

const SEQUENCES = `SELECT sequencename AS sequence, last_value::text AS value FROM pg_sequences
  WHERE schemaname = current_schema() AND last_value IS NOT NULL`;

/** Writes one snapshot of the database. Writers go on meanwhile. */
export async function dumpDatabase(
  client: pg.Client,
  file: string,
  keys: Pick<Header, 'secret' | 'proof'>,
  report: (share: number) => void,
) {
  await client.query(`BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ${TEXT_FORMAT_SETTINGS}`);
  const migrations = await appliedMigrations(client);
  const createdAt = new Date().toISOString();
  const { tables, foreignTables } = await readTables(client);
  // Not a partitioned table itself: locking that would keep tomorrow's partition from being made.
  const holding = tables.filter(({ isPartitioned }) => !isPartitioned);
  await client.query(`LOCK ${holding.map(({ name }) => `ONLY ${quote(name)}`)} IN ACCESS SHARE MODE`);
  const total = holding.reduce((sum, { bytes }) => sum + bytes, 0);
  let [rows, done] = [0, 0];

  async function* lines() {
    yield backupLine({ reinsBackup: BACKUP_FORMAT, createdAt, migrations, ...keys });
    for (const table of holding) {
      yield backupLine({
        table: table.name,
        columns: table.columns.map(({ name }) => name),
        partition: table.partition,
      });
      let written = 0;
      for await (const line of rowLines(client, table, (more) => (rows += more))) {
        yield line;
        written += line.length;
        report((done + Math.min(written, table.bytes)) / total);
      }
      done += table.bytes;
    }
    for (const sequence of (await client.query(SEQUENCES)).rows) yield backupLine(sequence);
    for (const queue of await readQueues(client)) yield `${JSON.stringify(queue)}\n`;
    yield END;
  }
  const bytes = await writeBackup(file, lines());
  return { createdAt, rows, bytes, foreignTables };
}
