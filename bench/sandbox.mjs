import { setTimeout as sleep } from 'node:timers/promises';
import { startMockProvider } from '../test/support/mock-provider.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../test/support/ship.mjs';

const GRADE = JSON.stringify({ unsupported: false, quality: 4 });

/** From the request to the finished report, against the least time that the provider allows. */
export default async function sandbox([cases = 1000, latencyMs = 100, concurrency = 8]) {
  const [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  const { admin } = reins;
  const promptOf = (content) => ({
    id: 'shop',
    model: { use: 'mock/m' },
    messages: [{ role: 'system', content }],
    cases: 'cases',
  });
  async function timeRun(run, words, options) {
    await savePrompt(admin, promptOf(words));
    const { id } = await ok(admin.post('/releases', { prompt: 'shop', environment: 'staging' }));
    mock.requests.length = 0;
    const started = performance.now();
    await ok(admin.post(`/releases/${id}/sandbox`, { concurrency, ...options }));
    while ((await ok(admin.get(`/releases/${id}`))).sandbox.running) await sleep(100);
    const seconds = (performance.now() - started) / 1000;
    const { candidate, reused } = await ok(admin.get(`/releases/${id}/sandbox`));
    const calls = mock.requests.length;
    const least = (Math.ceil(calls / concurrency) * latencyMs) / 1000;
    const ratio = Number((seconds / least).toFixed(2));
    return { run, passed: candidate.passed, calls, reused, least, seconds: Number(seconds.toFixed(1)), ratio };
  }

  try {
    mock.reply(({ messages }) => ({
      afterMs: Number(latencyMs),
      text: messages[0].content.startsWith('You grade') ? GRADE : `About ${messages.at(-1).content}`,
    }));
    await ok(admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'key' }));
    const rows = Array.from({ length: cases }, (_, at) => ({ input: `order ${at}`, regex: `order ${at}$` }));
    await saveCorpus(admin, 'cases', rows, 'cases');
    await ship(admin, promptOf('Live'));
    console.log(`${cases} cases, ${latencyMs} ms a call, ${concurrency} at once`);
    console.table([await timeRun('against live', 'First'), await timeRun("reusing live's answers", 'Second')]);
  } finally {
    await Promise.all([reins.stop(), mock.close()]);
  }
}
