import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import pg from 'pg';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ROOT } from '../../scripts/build.mjs';
import { startBot } from '../support/bot.mjs';
import { launch, startReins } from '../support/reins.mjs';

let reins;
const connect = async () => {
  const client = new pg.Client({ host: path.join(reins.data, 'db'), user: 'postgres' });
  await client.on('error', () => {}).connect();
  return client;
};
const databasePid = () => Number(execFileSync('pgrep', ['-P', String(reins.pid)]));

beforeAll(async () => {
  reins = await startReins({ embedded: true });
  await reins.sql('CREATE TABLE probe (id int PRIMARY KEY)');
});
afterAll(() => reins.stop());

test('commits are flushed, and only the owner can reach the folder', async () => {
  expect(
    await reins.sql("SELECT current_setting('fsync') AS fsync, current_setting('wal_sync_method') AS method"),
  ).toEqual([{ fsync: 'on', method: 'fsync' }]);
  expect(fs.statSync(path.join(reins.data, 'db')).mode & 0o777).toBe(0o700);
  expect(fs.statSync(path.join(reins.data, 'secret')).mode & 0o777).toBe(0o600);
});

test("clients never see each other's answers or open transactions", async () => {
  const clients = await Promise.all(Array.from({ length: 8 }, connect));
  async function abandonTransactions() {
    for (let round = 0; round < 10; round++) {
      const client = await connect();
      await client.query('BEGIN');
      await client.query('INSERT INTO probe VALUES (-1)');
      client.connection.stream.destroy();
    }
  }
  async function ask(client, index) {
    for (let round = 0; round < 50; round++) {
      const text = `${index}:${round}`.repeat(round * 400 + 1);
      const { rows } = await client.query('SELECT $1::text AS text, (SELECT count(*)::int FROM probe) AS seen', [text]);
      expect(rows).toEqual([{ text, seen: 0 }]);
    }
    await client.end();
  }
  await Promise.all([abandonTransactions(), ...clients.map(ask)]);
});

test('a second start on the same folder is refused', async () => {
  const second = launch(path.join(ROOT, 'dist/start.js'), ['--no-panel'], { REINS_DATA: reins.data, DATABASE_URL: '' });
  await expect(second).rejects.toThrow(/in use by another Reins/);
});

test('kill -9 of the database loses no acknowledged write, and Reins brings it back', async () => {
  const client = await connect();
  const pid = databasePid();
  let acknowledged = 0;
  await expect(async () => {
    while (true) {
      const write = client.query('INSERT INTO probe VALUES ($1)', [acknowledged + 1]);
      if (acknowledged === 200) process.kill(pid, 'SIGKILL');
      await write;
      acknowledged++;
    }
  }).rejects.toThrow();

  await expect.poll(async () => (await reins.admin.get('/members')).status).toBe(200);
  expect(await reins.sql('SELECT count(*)::int FROM probe WHERE id <= $1', [acknowledged])).toEqual([
    { count: acknowledged },
  ]);
});

test('with its database stopped, a replica answers, but refuses actions', async () => {
  const bot = await startBot(reins);
  const say = await bot.ship({ actions: [{ name: 'ping' }] });
  const { url, kill } = await reins.replica();
  onTestFinished(() => Promise.all([kill(), bot.model.close()]));
  expect((await say('do ping', { url })).tool_calls).toHaveLength(1);

  await reins.kill('SIGTERM');
  expect((await say('hi', { url })).content).toBe('re: hi');
  const refused = await say('do ping', { url });
  expect([refused.tool_calls, refused.content]).toEqual([undefined, expect.stringContaining('no_database')]);
  expect((await say('hi', { url, conversation: 'c' })).content).toBe('re: hi');

  await reins.restart();
  await expect.poll(async () => (await (await fetch(`${url}/readyz`)).json()).status).toBe('ready');
  expect((await say('do ping', { url, conversation: 'c' })).tool_calls).toHaveLength(1);
});

test('data from a newer release is refused, by name', async () => {
  await reins.sql(
    "INSERT INTO _prisma_migrations (id, checksum, migration_name) VALUES ('x', 'x', '29990101000000_future')",
  );
  await expect(reins.restart('SIGTERM')).rejects.toThrow(/newer Reins/);
});
