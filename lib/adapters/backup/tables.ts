import pg from 'pg';
import { namesInMigrations } from '../database/migrate';

export const quote = pg.escapeIdentifier;

/** Values travel as PostgreSQL's own text, which these settings make exact and the same on every server. */
export const TEXT_FORMAT_SETTINGS = Object.entries({
  timezone: 'UTC',
  datestyle: 'ISO',
  intervalstyle: 'postgres',
  bytea_output: 'hex',
  extra_float_digits: '3',
  statement_timeout: '0',
  lock_timeout: '0',
  idle_in_transaction_session_timeout: '0',
})
  .map(([name, value]) => `SET LOCAL ${name} = '${value}'`)
  .join('; ');

export type DatabaseTable = {
  name: string;
  columns: { name: string; type: string }[];
  partition: { of: string; bound: string } | null;
  /** Its rows are all in its partitions. */
  isPartitioned: boolean;
  bytes: number;
  hasLargeValues: boolean;
};

export async function readTables(client: pg.Client) {
  const { rows } = await client.query<DatabaseTable>(`
    SELECT relname AS name, relkind = 'p' AS "isPartitioned", pg_table_size(oid)::float8 AS bytes,
      coalesce(pg_relation_size(nullif(reltoastrelid, 0)) > 0, false) AS "hasLargeValues",
      (SELECT json_agg(json_build_object('name', attname, 'type', format_type(atttypid, atttypmod)) ORDER BY attnum)
        FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped AND attgenerated = '') AS columns,
      (SELECT json_build_object('of', parent.relname, 'bound', pg_get_expr(c.relpartbound, c.oid))
        FROM pg_inherits JOIN pg_class parent ON parent.oid = inhparent WHERE inhrelid = c.oid) AS partition
    FROM pg_class c WHERE relkind IN ('r', 'p') AND relname <> '_prisma_migrations'
      AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()) ORDER BY relname`);
  const names = namesInMigrations('TABLE');
  const isOurs = ({ name, partition }: DatabaseTable) => names.has(partition?.of ?? name);
  return { tables: rows.filter(isOurs), foreignTables: rows.filter((table) => !isOurs(table)).map(({ name }) => name) };
}

export const hasTable = async (client: pg.Client, name: string): Promise<boolean> =>
  (await client.query('SELECT to_regclass($1) IS NOT NULL AS found', [name])).rows[0].found;
