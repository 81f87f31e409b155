import pg from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins;
let bot;
beforeAll(async () => {
  reins = await startReins({ env: { REINS_SPOOL_MB: '8' } });
  bot = await startBot(reins);
  bot.model.reply('OK');
});
afterAll(() => Promise.all([reins.stop(), bot.model.close()]));

const readiness = async () => (await fetch(`${reins.url}/readyz`)).json();
const read = (path) => ok(reins.admin.get(path));
const check = async () =>
  (await ok(reins.admin.post('/alerts/check'))).items.filter(({ rule }) => rule === 'recording');

test('when the database falls behind, large traces give way, every turn is counted, and everybody is told', async () => {
  const [large, small] = [await bot.ship({ id: 'large' }), await bot.ship({ id: 'small' })];
  const question = 'where is my order '.repeat(11_000);
  const first = await large(question);
  await read('/ratios');
  expect(await readiness()).toMatchObject({ status: 'ready', spool: { shortened: 0 } });

  const busy = new pg.Client({ connectionString: reins.databaseUrl });
  await busy.connect();
  await busy.query('BEGIN; LOCK TABLE "Rollup"');
  let last;
  try {
    for (let turn = 0; turn < 100; turn++) [last] = await Promise.all([large(question), small('你好')]);
    expect(await readiness()).toMatchObject({
      status: 'degraded',
      cause: 'Traces were shortened, because the spool is near REINS_SPOOL_MB',
      spool: { lost: 0 },
    });
  } finally {
    await busy.end();
  }
  const { shortened } = (await readiness()).spool;
  const counted = async () =>
    Object.fromEntries((await read('/ratios')).items.map((one) => [one.prompt, [one.turns, one.shortened]]));
  await expect.poll(counted, { timeout: 30_000 }).toEqual({ large: [101, shortened], small: [100, 0] });
  expect(reins.output()).toContain('Traces were shortened');
  expect(reins.output()).not.toContain('Records were lost');

  expect((await read(`/turns/${first.requestId}`)).trace.question).toBe(question);
  const { trace } = await read(`/turns/${last.requestId}`);
  expect(trace).toMatchObject({ question: question.slice(0, 600), reply: 'OK', messages: [] });
  expect(trace.verdicts).toContainEqual({ guard: 'recording', outcome: 'change', reason: 'shortened' });
  expect((await read('/turns?guard=recording&limit=200')).items).toHaveLength(shortened);
  expect((await reins.admin.post(`/turns/${last.requestId}/replay`)).status).toBe(409);
  expect(await check()).toMatchObject([{ subject: 'large', link: expect.stringContaining('guard=recording') }]);
});

test('a replica that loses records all the same fires an alert', async () => {
  const say = await bot.ship({ id: 'lost' });
  const { url } = await reins.replica(['--runtime'], { REINS_SPOOL_MB: '0.001' });
  await reins.sql('ALTER TABLE "Rollup" ADD CONSTRAINT refuses CHECK (prompt <> \'lost\')');
  await say('你好', { url });
  await expect
    .poll(check, { timeout: 15_000 })
    .toContainEqual(expect.objectContaining({ environment: '', title: expect.stringContaining('records were lost') }));
  expect(await (await fetch(`${url}/readyz`)).json()).toMatchObject({
    status: 'degraded',
    cause: 'Records were lost, because the spool has reached REINS_SPOOL_MB',
  });
});
