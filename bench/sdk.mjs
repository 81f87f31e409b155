// What the SDK costs an app: a cached render, the wait for a rollback, and its import.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { gzipSync } from 'node:zlib';
import { ROOT } from '../scripts/build.mjs';
import { startReins } from '../test/support/reins.mjs';
import { ok } from '../test/support/session.mjs';
import { saveCorpus, savePrompt } from '../test/support/ship.mjs';
import { median } from './support/median.mjs';

const SDK = path.join(ROOT, 'dist/client/index.js');
const ROUNDS = 7;
const ROUND_MS = 60;
const ROLLBACKS = 10;

const ENGLISH = 'Answer briefly, and never promise a refund that the policy does not allow. ';
const CHINESE = '回答要简短，不要承诺退换货政策之外的任何退款。';
const NAMES = ['shop', 'name', 'city', 'order', 'tier'];

/** About that many characters, with that many values spread through them. */
const textOf = (sentence, characters, values) =>
  Array.from({ length: values }, (_, at) => {
    const words = sentence.repeat(Math.ceil(characters / values / sentence.length));
    return `${words}{{ input.${NAMES[at % NAMES.length]} }}\n`;
  }).join('');

const HISTORY = ['user', 'assistant', 'user', 'assistant'].map((role) => ({ role, content: CHINESE }));

const PROMPTS = {
  'English, 150 characters, 2 values': { text: textOf(ENGLISH, 150, 2) },
  'Chinese, 2,000 characters, 10 values': { text: textOf(CHINESE, 2000, 10) },
  'Chinese, 10,000 characters, 20 values': { text: textOf(CHINESE, 10_000, 20) },
  'Chinese, 2,000, with an input schema': {
    text: textOf(CHINESE, 2000, 10),
    input_schema: NAMES.map((name) => ({ name, type: 'string', required: true })),
  },
  'Chinese, 2,000, in a conversation': { text: textOf(CHINESE, 2000, 10), history: HISTORY },
  'Chinese, 2,000, with an emoji share': { text: textOf(CHINESE, 2000, 10), style: { emoji_share: 0.3 } },
  'Chinese, 2,000, with 4 of 1,000 examples': { text: textOf(CHINESE, 2000, 10), examples: 'examples' },
};

/** Each differs from the others, so that no cache can answer it. */
const CALLS = Array.from({ length: 100_000 }, (_, at) => ({
  user: `customer-${(at * 7919) % 1_000_003}`,
  input: {
    shop: '宁波店',
    name: `顾客${at}`,
    city: '成都',
    order: `A${at}`,
    tier: 'vip',
    question: `订单 ${at} 能退货吗`,
  },
}));

async function microseconds(call) {
  const start = performance.now();
  let done = 0;
  while (performance.now() - start < ROUND_MS)
    for (const end = done + 200; done < end; done++) await call(CALLS[done % CALLS.length]);
  return ((performance.now() - start) * 1000) / done;
}

async function timeRender(sdk, id, { history }) {
  const render = (call) => sdk.render(id, history ? { ...call, conversation: 'c-1', history } : call);
  // Unmeasured, so that the first prompt does not pay for warming up.
  for (const call of CALLS.slice(0, 5000)) await render(call);
  const times = [];
  while (times.length < ROUNDS) times.push(await microseconds(render));
  return Math.round(median(times));
}

function importMs() {
  const specifier = pathToFileURL(SDK).href;
  const code = `const t = performance.now(); await import(${JSON.stringify(specifier)}); console.log(performance.now() - t)`;
  const once = () => Number(execFileSync(process.execPath, ['--input-type=module', '-e', code], { cwd: ROOT }));
  return Math.round(median(Array.from({ length: 5 }, once)));
}

export default async function benchSdk() {
  const { Reins } = await import(pathToFileURL(SDK).href);
  const reins = await startReins();
  const { admin, url } = reins;
  try {
    const policy = { justMe: true, sandbox: 'optional', quality: 'warn', canary: { steps: [20] } };
    await ok(admin.patch('/environments/production', { policy }));
    const rows = Array.from({ length: 1000 }, (_, at) => ({ input: `订单 ${at} 能退货吗`, output: `第 ${at} 种答复` }));
    await saveCorpus(admin, 'examples', rows);
    const { key } = await reins.key({ environment: 'production' });

    async function release(id, { text, history: _, ...fields }, version) {
      const messages = [
        { role: 'system', content: text },
        { role: 'user', content: '{{ input.question }}' },
      ];
      await savePrompt(admin, { id, version, model: { use: 'practice/nearest' }, messages, ...fields });
      const opened = await ok(admin.post('/releases', { prompt: id, environment: 'production' }));
      return ok(admin.post(`/releases/${opened.id}/start`));
    }

    const table = {};
    for (const [title, version] of [
      ['µs a render', '1'],
      ['with a canary at 20%', '2'],
    ]) {
      for (const [id, prompt] of Object.entries(PROMPTS)) await release(id, prompt, version);
      const sdk = new Reins({ url, key });
      for (const [id, prompt] of Object.entries(PROMPTS))
        table[id] = { ...table[id], [title]: await timeRender(sdk, id, prompt) };
      sdk.close();
    }
    console.table(table);

    // Through another replica, which has to notice the change first.
    const sdk = new Reins({ url: (await reins.replica()).url, key });
    const until = async (bundle) => {
      while ((await sdk.resolve('moving').catch(() => ({}))).bundle !== bundle) await sleep(1);
    };
    const first = await release('moving', { text: 'one' }, '0');
    const seen = [];
    for (let turn = 1; turn <= ROLLBACKS; turn++) {
      const { id, bundle } = await release('moving', { text: 'two' }, `${turn}`);
      await ok(admin.post(`/releases/${id}/promote`, { reason: 'Benchmark' }));
      await until(bundle);
      await sleep(Math.random() * 100);
      const start = performance.now();
      await Promise.all([ok(admin.post(`/releases/${id}/rollback`)), until(first.bundle)]);
      seen.push(performance.now() - start);
    }
    sdk.close();
    const [middle, worst] = [median(seen), Math.max(...seen)].map(Math.round);
    console.log(`From asking for a rollback to rendering it: median ${middle} ms, worst ${worst} ms of ${ROLLBACKS}.`);
  } finally {
    await reins.stop();
  }
  const file = fs.readFileSync(SDK);
  const kB = (bytes) => Math.round(bytes.length / 1000);
  console.log(`The SDK is ${kB(file)} kB, ${kB(gzipSync(file))} kB gzipped, and imports in ${importMs()} ms.`);
}
