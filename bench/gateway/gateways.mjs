import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { launch, startReins } from '../../test/support/reins.mjs';
import { ok } from '../../test/support/session.mjs';
import { ship } from '../../test/support/ship.mjs';
import { guardedPrompt } from './workload.mjs';

const PORTKEY = { dependencies: { '@portkey-ai/gateway': '1.15.2' }, overrides: { '@hono/node-server': '1.13.8' } };

const start = (name, parameters = [], env = {}) =>
  launch(path.join(import.meta.dirname, `${name}.mjs`), parameters, env);

function installPortkey(folder) {
  if (fs.existsSync(path.join(folder, 'node_modules/@portkey-ai/gateway'))) return;
  console.error(`Installing Portkey in ${folder}…`);
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(PORTKEY), { flag: 'wx' });
  execFileSync('npm', ['install', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd: folder, stdio: 'ignore' });
}

/** The mock model and each gateway, in processes of their own. Whatever starts adds its undoing to `stops`. */
export async function startGateways(options, stops) {
  const keep = (server) => stops.push(server.stop ?? server.kill) && server;
  const upstream = keep(await start('upstream'));
  const targets = { direct: upstream };

  if (!options.alone) {
    const folder = path.resolve(options.portkey ?? fs.mkdtempSync(path.join(os.tmpdir(), 'portkey-')));
    if (!options.portkey) stops.push(() => fs.rmSync(folder, { recursive: true }));
    installPortkey(folder);
    targets.bare = keep(await start('pass-through', [upstream.url]));
    targets.portkey = {
      ...keep(await start('portkey', [folder, '--headless'], { TRUSTED_CUSTOM_HOSTS: '127.0.0.1' })),
      headers: {
        authorization: 'Bearer mock',
        'x-portkey-provider': 'openai',
        'x-portkey-custom-host': `${upstream.url}/v1`,
      },
    };
  }

  const reins = keep(await startReins());
  await ok(reins.admin.put('/providers/mock', { kind: 'openai', baseUrl: `${upstream.url}/v1`, apiKey: 'mock-key' }));
  await ship(reins.admin, guardedPrompt('shop'));
  const headers = { authorization: `Bearer ${(await reins.key()).key}` };
  targets.reins = { url: reins.url, pid: reins.pid, headers };
  return { targets, reins };
}
