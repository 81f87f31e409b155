// Runs an outside kit of upstream faults (its mock.mjs and judge.mjs) through a real install, with and without a fallback.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildServer } from '../scripts/build.mjs';
import { startReins } from './support/reins.mjs';
import { ok } from './support/session.mjs';
import { ship } from './support/ship.mjs';

const [folder, ...caseFiles] = process.argv.slice(2);
if (!folder) {
  console.error('Usage: node test/shared-faults.mjs <folder of the upstream kit> [more-cases.json]...');
  process.exit(2);
}
const fromKit = (file) => import(pathToFileURL(path.resolve(folder, file)));
const [{ startMock }, { judge }] = await Promise.all([fromKit('mock.mjs'), fromKit('judge.mjs')]);

await buildServer();
const mock = await startMock({ caseFiles });
const reins = await startReins();
try {
  const { key } = await reins.key();
  async function run(id, fallback) {
    await ok(reins.admin.put(`/providers/${id}`, { kind: 'openai', baseUrl: mock.url, apiKey: 'kit-key' }));
    const model = { use: `${id}/mock`, fallback: fallback ? [`${id}/backup`] : [], timeout: '3s' };
    await ship(reins.admin, { id, model, messages: [{ role: 'system', content: 'You answer for a shop.' }] });
    const { passed, failed, results } = await judge({ url: `${reins.url}/v1`, key, model: id, fallback, caseFiles });
    for (const { name, problems } of results)
      for (const problem of problems) console.log(`FAIL ${id} ${name}: ${problem}`);
    console.log(`${fallback ? 'With' : 'Without'} a fallback: ${passed} passed, ${failed} failed`);
    if (failed) process.exitCode = 1;
  }
  await Promise.all([run('alone', false), run('backed', true)]);
} finally {
  await reins.stop();
  await mock.close();
}
