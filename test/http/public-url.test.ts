import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Reins } from '@/lib/client';
import { startBot } from '../support/bot.mjs';
import { cliIn } from '../support/cli.mjs';
import { maintain } from '../support/database.mjs';
import { ADMIN, startReins } from '../support/reins.mjs';

let reins;
let url;
const strays = [];

/** A gateway that has Reins under /reins, and another app at its root. */
const gateway = http.createServer((request, response) => {
  const { method, headers } = request;
  if (!request.url.startsWith('/reins/')) return strays.push(request.url) && response.writeHead(404).end();
  const onward = http.request(reins.url + request.url.slice('/reins'.length), { method, headers }, (reply) =>
    reply.pipe(response.writeHead(reply.statusCode, reply.headers)),
  );
  request.pipe(onward.on('error', () => response.destroy()));
});

beforeAll(async () => {
  [reins] = await Promise.all([startReins(), once(gateway.listen(0, '127.0.0.1'), 'listening')]);
  url = `http://127.0.0.1:${gateway.address().port}/reins`;
});
afterAll(() => Promise.all([reins.stop(), gateway.close().closeAllConnections()]));

test('a start refuses a path in REINS_URL, but not a last slash, and a backup minds neither', async () => {
  const refused = reins.replica([], { REINS_URL: url, REINS_LANG: 'en' });
  await expect(refused).rejects.toThrow('REINS_URL: Reins cannot be served under a path');
  await reins.replica(['--runtime'], { REINS_URL: url.replace(/reins$/, '') });
  const install = { REINS_URL: url, REINS_DATA: reins.data, DATABASE_URL: reins.databaseUrl };
  expect(await maintain(install, 'backup', path.join(reins.data, 'backup.reins'))).toMatchObject({ code: 0 });
});

test("the CLI and the SDK keep the path, and send nothing to the host's root", async () => {
  const cli = cliIn(path.join(reins.data, 'cli'), path.join(reins.data, 'config'));
  const { key } = await reins.key({ scope: 'deploy' });
  for (const REINS_URL of [url, `${url}/`, `${url}/v1`])
    expect(await cli('status', { env: { REINS_URL, REINS_KEY: key } })).toMatchObject({ code: 0 });
  const env = { REINS_PASSWORD: ADMIN.password };
  expect(await cli.json(['login', url, '--email', ADMIN.email], { env })).toMatchObject({ code: 0, url });
  expect(await cli('status')).toMatchObject({ code: 0 });

  const bot = await startBot(reins);
  await bot.ship({ id: 'shop' });
  const sdk = new Reins({ url, key: (await reins.key()).key });
  expect((await sdk.chat('shop', { messages: [{ role: 'user', content: 'hi' }] })).text).toBe('re: hi');
  await bot.model.close();
  expect(strays).toEqual([]);
});
