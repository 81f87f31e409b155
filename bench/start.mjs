// From spawning `reins start` until it serves, and until a runtime replica has given its first reply.
import path from 'node:path';
import { buildPanel, ROOT } from '../scripts/build.mjs';
import { launch, startReins } from '../test/support/reins.mjs';
import { createSession, ok } from '../test/support/session.mjs';
import { ship } from '../test/support/ship.mjs';
import { median } from './support/median.mjs';

const RUNS = 5;

export default async function start() {
  await buildPanel();
  const reins = await startReins();
  try {
    const messages = [{ role: 'system', content: 'Be brief.' }];
    await ship(reins.admin, { id: 'bot', model: { use: 'practice/nearest' }, messages });
    const headers = { authorization: `Bearer ${(await reins.key()).key}` };
    const table = {};
    for (const flags of [['--runtime'], []]) {
      const [serving, replied] = [[], []];
      for (let run = 0; run < RUNS; run++) {
        const started = performance.now();
        const env = { DATABASE_URL: reins.databaseUrl, REINS_DATA: reins.data };
        const server = await launch(path.join(ROOT, 'dist/reins.js'), ['start', ...flags], env);
        serving.push(performance.now() - started);
        const body = { model: 'bot', messages: [{ role: 'user', content: 'Hello' }] };
        await ok(createSession(() => server.url, headers).post('/v1/chat/completions', body));
        replied.push(performance.now() - started);
        await server.kill('SIGTERM');
      }
      table[`reins start ${flags}`] = {
        'serving, ms': Math.round(median(serving)),
        'first reply, ms': Math.round(median(replied)),
      };
    }
    console.table(table);
  } finally {
    await reins.stop();
  }
}
