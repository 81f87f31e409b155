// What a stored conversation, an Idempotency-Key, an action and a plugin each add to a plain turn.
// Set TEST_DATABASE_URL to use a PostgreSQL server. The argument is the seconds for each row.
import { randomUUID } from 'node:crypto';
import { Pool } from 'undici';
import { buildServer } from '../scripts/build.mjs';
import { startBot } from '../test/support/bot.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';

const CLIENTS = 32;
const TURNS_EACH = 10;

async function measure(pool, key, seconds, callFor) {
  const run = randomUUID();
  const started = performance.now();
  const waits = [];
  async function client(_, number) {
    for (let turn = 0; performance.now() - started < seconds * 1000; turn++) {
      const { model = 'plain', content = `第 ${turn} 个问题：退货的运费谁承担？`, stored, headers } = callFor();
      const user = `${run} ${number} ${Math.floor(turn / TURNS_EACH)}`;
      const body = JSON.stringify({
        model,
        user,
        messages: [{ role: 'user', content }],
        reins: { conversation: stored && 'c' },
      });
      const sent = performance.now();
      const response = await pool.request({
        method: 'POST',
        path: '/v1/chat/completions',
        headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', ...headers },
        body,
      });
      const text = await response.body.text();
      if (response.statusCode !== 200) throw new Error(text);
      waits.push(performance.now() - sent);
    }
  }
  await Promise.all(Array.from({ length: CLIENTS }, client));
  const rate = (waits.length * 1000) / (performance.now() - started);
  return { rate, p99: waits.sort((a, b) => a - b)[Math.floor(waits.length * 0.99)] };
}

export default async function conversations([seconds = '5']) {
  await buildServer();
  const reins = await startReins();
  const bot = await startBot(reins);
  const pool = new Pool(reins.url, { connections: CLIENTS });
  try {
    await ok(reins.admin.put('/plugins/empty', { source: 'export function beforeModel() {}' }));
    await bot.ship({ id: 'plain' });
    await bot.ship({ id: 'acting', actions: [{ name: 'quote', once_per: 'turn', limits: { per_day: 100 } }] });
    await bot.ship({ id: 'hooked', plugins: ['empty'] });
    const { key } = await reins.key();
    const rows = {
      'no conversation': () => ({}),
      'stored conversation': () => ({ stored: true }),
      'stored, with an Idempotency-Key': () => ({ stored: true, headers: { 'idempotency-key': randomUUID() } }),
      'stored, with an action in every turn': () => ({ stored: true, model: 'acting', content: 'do quote' }),
      'no conversation, one plugin hook': () => ({ model: 'hooked' }),
    };
    const table = {};
    let plain;
    for (const [name, callFor] of Object.entries(rows)) {
      await measure(pool, key, 2, callFor);
      const { rate, p99 } = await measure(pool, key, Number(seconds), callFor);
      bot.model.requests.length = 0;
      plain ??= rate;
      table[name] = {
        'requests/s': Math.round(rate),
        'of plain': Number((rate / plain).toFixed(2)),
        'p99 ms': Math.round(p99),
      };
    }
    console.table(table);
  } finally {
    await Promise.all([pool.destroy(), reins.stop(), bot.model.close()]);
  }
}
