import { query } from './database.mjs';

const TABLES = `SELECT oid::regclass::text AS name, relispartition AND relnamespace = 'public'::regnamespace AS "isDay"
  FROM pg_class WHERE relkind IN ('r', 'p') AND (relnamespace = 'public'::regnamespace AND relname <> '_prisma_migrations'
    OR oid IN ('pgboss.job'::regclass, 'pgboss.archive'::regclass))`;
const SCHEMA = `SELECT (SELECT count(*) FROM pg_class) || ' ' || (SELECT count(*) FROM pg_constraint) || ' ' ||
  (SELECT count(*) FROM pg_trigger) || ' ' || (SELECT count(*) FROM pg_proc) AS shape`;

/** Databases that have been emptied. */
const idle = [];

const shapeOf = async (url) => (await query(url, SCHEMA)).rows[0].shape;

async function empty(url) {
  const { rows } = await query(url, TABLES);
  const [days, tables] = [true, false].map((wanted) =>
    rows.flatMap(({ name, isDay }) => (isDay === wanted ? name : [])),
  );
  // The audit log's trigger would refuse.
  await query(
    url,
    `BEGIN; SET LOCAL session_replication_role = replica; ${days.map((name) => `DROP TABLE ${name};`).join(' ')}
    TRUNCATE ${tables} RESTART IDENTITY; COMMIT`,
  );
}

/** A migrated database with no rows: one that an earlier install has dropped, or else a new one from `create`. */
export async function borrowDatabase(create) {
  if (idle.length) return idle.pop();
  const { url, drop } = await create();
  const shape = await shapeOf(url);
  const database = {
    url,
    async drop() {
      await empty(url);
      // A test may have added a trigger or a constraint.
      if ((await shapeOf(url)) === shape) idle.push(database);
      else await drop();
    },
  };
  return database;
}
