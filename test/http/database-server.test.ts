import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connectDatabase } from '@/lib/adapters/database/client';
import { requireUsable } from '@/lib/adapters/database/requirements';
import { ROOT } from '../../scripts/build.mjs';
import { startBot } from '../support/bot.mjs';
import { checksums, inspect, maintain } from '../support/database.mjs';
import { startPgBouncer, startPostgres } from '../support/postgres.mjs';
import { lacks } from '../support/programs.mjs';
import { launch, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus } from '../support/ship.mjs';

/** What an administrator may have chosen for other programs. */
const FOREIGN = {
  timezone: 'Asia/Shanghai',
  datestyle: 'SQL, DMY',
  intervalstyle: 'iso_8601',
  bytea_output: 'escape',
  standard_conforming_strings: 'off',
  extra_float_digits: '0',
  fsync: 'off',
};

let postgres;
let made = 0;

const sqlAt = (url: string, text: string) => inspect({ DATABASE_URL: url }, (sql) => sql(text));
const statusOf = async ({ url }) => (await (await fetch(`${url}/readyz`)).json()).status;
const at = (server: string, database: string) => new URL(new URL(database).pathname, server).href;

async function newDatabase(server = postgres.url) {
  const name = `shop_${++made}`;
  await sqlAt(postgres.url, `CREATE DATABASE ${name}`);
  return new URL(name, server).href;
}

function newFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function start(DATABASE_URL: string, env = {}) {
  const variables = { DATABASE_URL, REINS_DATA: newFolder(), REINS_SECRET: 'shared', REINS_LANG: 'en', ...env };
  const server = await launch(path.join(ROOT, 'dist/start.js'), ['--no-panel'], variables);
  onTestFinished(() => server.kill());
  return server;
}

async function pooler(settings = {}) {
  const { url, remove } = await startPgBouncer(postgres.url, settings);
  onTestFinished(remove);
  return url;
}

/** Saves, releases, talks, runs a job, backs up and restores, and checks each time against this process's clock. */
async function runsAShop(server: string, query = '') {
  const began = Date.now();
  const DATABASE_URL = (await newDatabase(server)) + query;
  const direct = at(postgres.url, DATABASE_URL);
  const reins = await startReins({ embedded: true, env: { DATABASE_URL, TZ: 'America/Los_Angeles' } });
  onTestFinished(reins.stop);
  const bot = await startBot(reins);
  onTestFinished(bot.model.close);
  await saveCorpus(reins.admin, 'faq', [{ input: '退货运费 C:\\new', output: '由小店承担' }], 'knowledge');
  const say = await bot.ship({ knowledge: { corpus: 'faq' } });
  await say('first', { conversation: 'c' });
  const { requestId } = await say('退货运费', { conversation: 'c' });
  expect(JSON.stringify(bot.model.requests.at(-1))).toMatch(/(?=.*re: first)(?=.*由小店承担)/);
  await expect.poll(async () => (await reins.admin.get(`/turns/${requestId}`)).status).toBe(200);
  await ok(reins.admin.put('/ratio-definitions/first', { words: ['first'] }));
  await expect
    .poll(async () => (await ok(reins.admin.get('/ratios'))).items[0].ratios.first)
    .toMatchObject({ count: 1, total: 2 });
  await ok(reins.admin.put('/privacy', await ok(reins.admin.get('/privacy'))));
  await expect.poll(() => sqlAt(direct, "SELECT FROM pgboss.job WHERE state = 'completed'")).not.toEqual([]);

  const stored = await sqlAt(
    direct,
    `SELECT extract(epoch FROM at) * 1000 AS ms FROM (SELECT at FROM "AuditEvent" UNION SELECT "startedAt" FROM "Turn"
      UNION SELECT at FROM "ConversationEvent" UNION SELECT "createdAt" FROM "Key") AS times`,
  );
  const shown = [
    ...(await ok(reins.admin.get('/audit'))).items.map((event) => event.at),
    (await ok(reins.admin.get(`/turns/${requestId}`))).startedAt,
  ];
  for (const ms of [...stored.map((row) => Number(row.ms)), ...shown.map((time) => new Date(time).getTime())]) {
    expect(ms).toBeGreaterThanOrEqual(began);
    expect(ms).toBeLessThanOrEqual(Date.now());
  }
  expect(await ok(reins.admin.get('/audit/verify'))).toMatchObject({ intact: true });
  expect(await statusOf(reins)).toBe('ready');
  await reins.kill('SIGTERM');
  expect(reins.output()).not.toMatch(/"level":[456]0/);

  const file = path.join(reins.data, 'backup.reins');
  const copy = (await newDatabase(server)) + query;
  expect(await maintain({ DATABASE_URL, REINS_DATA: reins.data }, 'backup', file)).toMatchObject({ code: 0 });
  expect(await maintain({ DATABASE_URL: copy, REINS_DATA: newFolder() }, 'restore', file)).toMatchObject({ code: 0 });
  const sums = (url: string) => inspect({ DATABASE_URL: at(postgres.url, url) }, checksums);
  expect(await sums(copy)).toEqual(await sums(DATABASE_URL));
}

describe.skipIf(lacks('initdb'))('a server with foreign defaults', () => {
  beforeAll(async () => {
    postgres = await startPostgres({ settings: FOREIGN });
  });
  afterAll(() => postgres.remove());

  test('runs a shop, whatever options the address has', () =>
    runsAShop(postgres.url, '?options=-c%20timezone%3DAsia/Tokyo%20-c%20default_transaction_isolation%3Dserializable'));

  test("the address's options still apply, and a session of its own is tuned", async () => {
    const db = connectDatabase(`${postgres.url}?options=-c%20search_path%3Dshop&sslmode=prefer`);
    onTestFinished(() => db.pool.end());
    const { rows } = await db.pool.query(
      "SELECT current_setting('search_path') AS path, current_setting('jit') AS jit, current_setting('tcp_keepalives_idle') AS idle",
    );
    expect(rows).toEqual([{ path: 'shop', jit: 'off', idle: '5' }]);
  });

  test('a session that has lost its time zone on the way is refused', async () => {
    const client = await new pg.Client(postgres.url).connect();
    onTestFinished(() => client.end());
    await expect(requireUsable(client, [])).rejects.toThrow("ALTER ROLE postgres SET timezone = 'UTC'");
  });

  describe.skipIf(lacks('pgbouncer'))('behind PgBouncer', () => {
    const TRANSACTIONS = { pool_mode: 'transaction', server_round_robin: 1 };
    const IGNORING = { ignore_startup_parameters: 'options' };

    test.each([
      ['its defaults', {}, ''],
      ['ignored options', IGNORING, '?options=-c%20statement_timeout%3D30000'],
      ['transaction pooling', TRANSACTIONS, ''],
      [
        'transaction pooling that forgets each session',
        { ...TRANSACTIONS, ...IGNORING, server_reset_query_always: 1 },
        '?options=-c%20timezone%3DUTC',
      ],
    ])('runs a shop with %s', async (_, settings, query) => runsAShop(await pooler(settings), query));

    test('replicas that start together migrate once, and leave no lock or setting behind', async () => {
      const url = await newDatabase(await pooler(TRANSACTIONS));
      for (const replica of await Promise.all([start(url), start(url), start(url)]))
        await expect.poll(() => statusOf(replica)).toBe('ready');
      const twice = 'SELECT FROM _prisma_migrations GROUP BY migration_name HAVING count(*) > 1';
      expect(await sqlAt(url, twice)).toEqual([]);
      expect(await sqlAt(url, "SELECT FROM pg_locks WHERE locktype = 'advisory' AND objid = 72707369")).toEqual([]);

      const db = connectDatabase(url);
      onTestFinished(() => db.pool.end());
      const settings =
        "SELECT current_setting('idle_in_transaction_session_timeout') AS idle, current_setting('jit') AS jit";
      expect(await db.$transaction((tx) => tx.$queryRawUnsafe(settings))).toEqual([{ idle: '1min', jit: 'on' }]);
      expect((await db.pool.query(settings)).rows).toEqual([{ idle: '0', jit: 'on' }]);
    });

    test('an isolation level that cannot be changed through it stops the start', async () => {
      const url = await newDatabase(await pooler());
      await sqlAt(postgres.url, `ALTER DATABASE shop_${made} SET default_transaction_isolation = 'serializable'`);
      await expect(start(url)).rejects.toThrow("SET default_transaction_isolation = 'read committed'");
    });

    test('a start while it greets but its server is down serves the snapshot, and a wrong password does not', async () => {
      const DATABASE_URL = await newDatabase(await pooler({ server_login_retry: 1 }));
      const reins = await startReins({ embedded: true, env: { DATABASE_URL } });
      onTestFinished(reins.stop);
      const bot = await startBot(reins);
      onTestFinished(bot.model.close);
      const say = await bot.ship();
      await reins.kill('SIGTERM');
      const wrong = { DATABASE_URL: DATABASE_URL.replace(':pooled@', ':wrong@') };
      await expect(reins.replica([], wrong)).rejects.toThrow('authentication failed');

      await postgres.stop();
      onTestFinished(postgres.start);
      await reins.restart();
      expect(await statusOf(reins)).toBe('degraded');
      expect((await say('anyone?')).content).toBe('re: anyone?');
      await postgres.start();
      await expect.poll(() => statusOf(reins)).toBe('ready');
    });
  });

  describe('a user who lacks privileges', () => {
    async function newUser() {
      const asAdmin = await newDatabase();
      const role = `app_${made}`;
      await sqlAt(asAdmin, `CREATE ROLE ${role} LOGIN`);
      return { role, asAdmin, url: asAdmin.replace('postgres@', `${role}@`) };
    }

    /** The start must fail with these causes, and succeed after the SQL that it gave. */
    async function followAdvice({ url, asAdmin }, ...causes: string[]) {
      const { message } = await start(url).catch((error) => error);
      for (const cause of causes) expect(message).toContain(cause);
      await sqlAt(asAdmin, message.split('run: ')[1]);
      const server = await start(url);
      await expect.poll(() => statusOf(server)).toBe('ready');
      return server;
    }

    test('is told all that is missing at once, in either language, and so is a restore', async () => {
      const user = await newUser();
      await expect(start(user.url, { REINS_LANG: 'zh' })).rejects.toThrow('无权创建任务队列');
      const server = await followAdvice(user, 'may not create tables in public', 'may not create the schema pgboss');
      await server.kill('SIGTERM');

      await sqlAt(user.asAdmin, `REVOKE CREATE ON DATABASE shop_${made} FROM ${user.role}`);
      await (await start(user.url)).kill('SIGTERM');
      const install = { DATABASE_URL: user.url, REINS_DATA: newFolder(), REINS_SECRET: 'shared' };
      const file = path.join(install.REINS_DATA, 'backup.reins');
      expect(await maintain(install, 'backup', file)).toMatchObject({ code: 0 });
      expect((await maintain(install, 'restore', file, '--replace')).output).toContain('GRANT CREATE ON DATABASE');
    });

    test("is told to take over another user's tables", async () => {
      const user = await newUser();
      await (await start(user.asAdmin)).kill('SIGTERM');
      await followAdvice(user, 'does not own', 'may not use the job queue');
    });

    test('is not ready while the queue is refused, and does not start on a queue that is broken', async () => {
      const user = await newUser();
      const server = await followAdvice(user);
      await sqlAt(user.asAdmin, `REVOKE ALL ON pgboss.job FROM ${user.role}`);
      await expect.poll(() => statusOf(server)).toBe('degraded');
      await expect.poll(() => server.output).toMatch(/permission denied for table job.*Jobs cannot run/);
      await followAdvice(user, 'may not use the job queue');
      await expect.poll(() => statusOf(server)).toBe('ready');

      await sqlAt(user.asAdmin, 'DROP FUNCTION pgboss.create_queue');
      await expect(start(user.url)).rejects.toThrow('pgboss.create_queue');
    });
  });
});
