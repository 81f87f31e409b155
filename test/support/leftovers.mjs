import fs from 'node:fs';
import path from 'node:path';

/** Every table, the job queue's too, that holds this pattern anywhere. */
export async function tablesHolding(reins, pattern) {
  const tables = await reins.sql(`SELECT oid::regclass::text AS name FROM pg_class WHERE relkind IN ('r', 'p')
    AND NOT relispartition AND relnamespace::regnamespace::text NOT IN ('pg_catalog', 'information_schema')`);
  const each = tables.map(
    ({ name }) => `SELECT '${name}' AS name WHERE EXISTS (SELECT FROM ${name} t WHERE t::text ~ $1)`,
  );
  return (await reins.sql(each.join(' UNION '), [pattern])).map(({ name }) => name.replaceAll('"', '')).sort();
}

/** Every file in the data folder that does, apart from the embedded database's own: spools, snapshots and SDK caches. */
export async function filesHolding({ data }, pattern) {
  const found = [];
  for (const top of fs.readdirSync(data, { withFileTypes: true })) {
    if (!top.isDirectory() || top.name === 'db') continue;
    for (const name of fs.readdirSync(path.join(data, top.name), { recursive: true })) {
      const bytes = await fs.promises.readFile(path.join(data, top.name, name)).catch(() => '');
      if (new RegExp(pattern).test(bytes.toString())) found.push(path.join(top.name, name));
    }
  }
  return found;
}

export const placesHolding = async (reins, pattern) => [
  ...(await tablesHolding(reins, pattern)),
  ...(await filesHolding(reins, pattern)),
];
