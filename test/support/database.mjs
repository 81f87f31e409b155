import { fork } from 'node:child_process';
import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';
import pg from 'pg';
import { ROOT } from '../../scripts/build.mjs';
import { cliIn } from './cli.mjs';

export async function query(connectionString, text, values) {
  const client = new pg.Client({ connectionString });
  await client.connect();
  return client.query(text, values).finally(() => client.end());
}

/** Runs `reins backup` or `reins restore` on an install, given as its variables. */
export async function maintain(install, ...parameters) {
  const { code, stdout, stderr } = await cliIn(os.tmpdir(), install.REINS_DATA, install)(parameters);
  return { code, output: stdout + stderr };
}

/** The embedded database in this data folder, alone, so that it can stand in for a server. */
export async function hostEmbedded(data) {
  const host = path.join(data, 'db');
  const child = fork(path.join(ROOT, 'dist/database.js'), [host], { execArgv: [], silent: true });
  child.stderr.pipe(process.stderr);
  await once(child, 'message');
  return {
    url: `postgresql://postgres@localhost/postgres?host=${encodeURIComponent(host)}`,
    stop: () => Promise.all([once(child, 'exit'), child.disconnect()]),
  };
}

/** Lends `work` a function that runs SQL in the database of an install that is stopped. */
export async function inspect({ DATABASE_URL, REINS_DATA }, work) {
  const embedded = DATABASE_URL ? undefined : await hostEmbedded(REINS_DATA);
  const client = new pg.Client({ connectionString: embedded?.url ?? DATABASE_URL });
  try {
    await client.connect();
    await client.query("SET timezone = 'UTC'");
    return await work(async (text, values) => (await client.query(text, values)).rows);
  } finally {
    await client.end();
    await embedded?.stop();
  }
}

/** The number of rows of every table and partition, and a checksum of them. */
export async function checksums(sql) {
  const tables = await sql(`SELECT tablename FROM pg_tables WHERE schemaname = 'public' AND tablename NOT LIKE '\\_%'`);
  const each = tables.map(
    ({ tablename }) => `SELECT '${tablename}' AS name, count(*)::int AS rows,
      md5(string_agg(md5(t::text), '' ORDER BY md5(t::text))) AS sum FROM "${tablename}" t`,
  );
  return Object.fromEntries((await sql(each.join(' UNION ALL '))).map(({ name, ...found }) => [name, found]));
}
