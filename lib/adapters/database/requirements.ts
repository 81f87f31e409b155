import type pg from 'pg';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';

type Gap = { cause: Wording; fix: string };

const SESSION = `SELECT quote_ident(current_user) AS role, quote_ident(current_database()) AS database,
  quote_ident(current_schema()) AS schema, current_setting('search_path') AS path,
  has_schema_privilege(current_schema(), 'CREATE') AS "mayMakeTables",
  has_database_privilege(current_database(), 'CREATE') AS "mayMakeSchemas",
  (SELECT has_schema_privilege(oid, 'USAGE') FROM pg_namespace WHERE nspname = 'pgboss') AS "mayUseQueue",
  concat('2000-01-01'::timestamptz, '2000-07-01'::timestamptz) = '2000-01-01 00:00:00+002000-07-01 00:00:00+00' AS "isUtc",
  current_setting('default_transaction_isolation') AS isolation`;

/** Without the ledger, a table with one of our names is another program's. The audit log is only ever added to. */
const TABLES = `SELECT format('%I.%I', nspname, relname) AS name, nspname = 'pgboss' AS "isQueue",
    pg_has_role(relowner, 'USAGE') AS "isOwn",
    (SELECT bool_and(has_table_privilege(c.oid, wanted)) FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) wanted
      WHERE relname <> 'AuditEvent' OR wanted IN ('SELECT', 'INSERT')) AS "isUsable"
  FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE relkind IN ('r', 'p') AND (
    nspname = 'pgboss' AND NOT relispartition
    OR nspname = current_schema() AND to_regclass('_prisma_migrations') IS NOT NULL
      AND (SELECT relname FROM pg_class WHERE oid = coalesce(pg_partition_root(c.oid), c.oid)) = ANY($1))
  ORDER BY name`;

type Table = { name: string; isQueue: boolean; isOwn: boolean; isUsable: boolean };

async function* findGaps(client: pg.Client, ourTables: string[]): AsyncGenerator<Gap> {
  const [session] = (await client.query(SESSION)).rows;
  const { role, database, schema, path, isolation } = session;
  const { rows: tables } = await client.query<Table>(TABLES, [ourTables]);
  const queueTables = tables.filter(({ isQueue }) => isQueue);

  if (!session.isUtc)
    yield {
      cause: {
        en: 'The pooler drops the time zone or the date style, so times would be wrong.',
        zh: '连接池丢弃了时区或日期格式设置，时间会出错。',
      },
      fix: `ALTER ROLE ${role} SET timezone = 'UTC'; ALTER ROLE ${role} SET datestyle = 'ISO';`,
    };
  if (isolation !== 'read committed')
    yield {
      cause: {
        en: `Transactions through the pooler are ${isolation}, so concurrent writes would fail.`,
        zh: `经过连接池的事务隔离级别为 ${isolation}，并发写入会失败。`,
      },
      fix: `ALTER ROLE ${role} SET default_transaction_isolation = 'read committed';`,
    };
  if (!session.mayMakeTables)
    yield {
      cause: {
        en: `The database user ${role} may not create tables in ${schema ?? `any schema of its search_path (${path})`}.`,
        zh: `数据库用户 ${role} 无权在 ${schema ?? `search_path（${path}）的任何模式`} 中建表。`,
      },
      fix: `GRANT USAGE, CREATE ON SCHEMA ${schema ?? '<schema>'} TO ${role};`,
    };
  // PostgreSQL asks for this privilege even when the schema is there already.
  if (!queueTables.length && !session.mayMakeSchemas)
    yield {
      cause: {
        en: `The database user ${role} may not create the schema pgboss, which holds the job queue.`,
        zh: `数据库用户 ${role} 无权创建任务队列所用的模式 pgboss。`,
      },
      fix: `GRANT CREATE ON DATABASE ${database} TO ${role};`,
    };
  if (session.mayUseQueue === false || queueTables.some(({ isUsable }) => !isUsable))
    yield {
      cause: {
        en: `The database user ${role} may not use the job queue in the schema pgboss.`,
        zh: `数据库用户 ${role} 无权使用模式 pgboss 中的任务队列。`,
      },
      fix: `GRANT ALL ON SCHEMA pgboss TO ${role}; GRANT ALL ON ALL TABLES IN SCHEMA pgboss TO ${role};`,
    };

  const foreign = tables.filter(({ isQueue, isOwn }) => !isQueue && !isOwn).map(({ name }) => name);
  if (foreign.length)
    yield {
      cause: {
        en: `The database user ${role} does not own ${foreign[0]}. Reins alters its tables, and adds one for each day's turns.`,
        zh: `数据库用户 ${role} 不是 ${foreign[0]} 的所有者，而 Reins 需要修改表结构，并每天新建一张表。`,
      },
      fix: foreign.map((name) => `ALTER TABLE ${name} OWNER TO ${role};`).join(' '),
    };
  const forbidden = tables
    .filter(({ isQueue, isOwn, isUsable }) => !isQueue && isOwn && !isUsable)
    .map(({ name }) => name);
  if (forbidden.length)
    yield {
      cause: {
        en: `The database user ${role} may not read and write ${forbidden[0]}.`,
        zh: `数据库用户 ${role} 无权读写 ${forbidden[0]}。`,
      },
      fix: `GRANT ALL ON ${forbidden.join(', ')} TO ${role};`,
    };
}

/** Fails with everything that Reins would lack later, and the SQL that supplies it. */
export async function requireUsable(client: pg.Client, ourTables: Iterable<string>) {
  const gaps: Gap[] = [];
  for await (const gap of findGaps(client, ['_prisma_migrations', ...ourTables])) gaps.push(gap);
  if (!gaps.length) return;
  const sql = gaps.map(({ fix }) => fix).join(' ');
  throw new Problem(503, 'database_unusable', {
    cause: { en: gaps.map(({ cause }) => cause.en).join(' '), zh: gaps.map(({ cause }) => cause.zh).join('') },
    fix: { en: `As the database's administrator, run: ${sql}`, zh: `请以数据库管理员身份执行：${sql}` },
  });
}
