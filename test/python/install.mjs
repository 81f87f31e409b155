// The server that the Python tests share, with its prompts, its keys and its provider.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { transform } from 'esbuild';
import { ROOT } from '../../scripts/root.mjs';
import { importFiles } from '../support/imports.mjs';
import { startMockProvider } from '../support/mock-provider.mjs';
import { prepareTemplate, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt } from '../support/ship.mjs';
import { answer } from './model.mjs';

const system = (content) => ({ role: 'system', content });
const told = (content, more) => ({ messages: [system(content)], ...more });
const greeting = (word) => told(`${word} {{ input.name }}`, { tags: ['langfuse:text'] });

const TRIAGE = told('Sort the message about {{ input["订单 编号"] }} for {{ input.shop }}. {{ input.tone }}', {
  model: { use: 'main/mock', retries: 0, temperature: 0.2, parameters: { enable_thinking: false } },
  input_schema: {
    properties: {
      '订单 编号': { type: 'string' },
      shop: { type: 'string', default: '总店' },
      size: { enum: ['S', 'M'] },
    },
    required: ['订单 编号'],
  },
  output_contract: {
    format: 'json',
    schema: { type: 'object', properties: { intent: { enum: ['refund', 'other'] } }, required: ['intent'] },
  },
});

const PROMPTS = [
  ['support', told('You answer for {{ input.shop }}.')],
  ['售后/退款', told('Be brief.')],
  ['triage', TRIAGE],
  ['router', told('Route.', { routing_rules: [{ condition: 'true', target: 'triage' }] })],
  ['guarded', told('Be brief.', { safety_constraints: [{ type: 'prohibited_words', words: ['包治百病'] }] })],
  ['liquid', told('{{ input.name | upcase }}')],
  ['greeting', greeting('Hello')],
  ['greeting', greeting('Hi')],
  ['trial', told('Be brief.', { model: { use: 'main/old' } })],
];

const FROM_LANGFUSE = {
  name: '客服/问答 100%',
  version: 1,
  tags: ['faq'],
  config: { model: 'main/mock', temperature: 0.3 },
  prompt: [
    system('As {"city": "{{城市}}"}'),
    { type: 'placeholder', name: 'history' },
    { role: 'user', content: '{{q}}' },
  ],
};

async function releasePrompts(admin) {
  function setCanary(canary) {
    const policy = { justMe: true, sandbox: 'optional', quality: 'warn', canary };
    return ok(admin.patch('/environments/production', { policy }));
  }
  async function release(prompt) {
    const { id } = await ok(admin.post('/releases', { prompt, environment: 'production' }));
    return ok(admin.post(`/releases/${id}/start`));
  }
  async function ship(id, fields) {
    await savePrompt(admin, { id, model: { use: 'main/mock', retries: 0 }, ...fields });
    return release(id);
  }

  await setCanary(null);
  for (const [id, fields] of PROMPTS) await ship(id, fields);
  await ok(importFiles(admin, { 'export.json': JSON.stringify(FROM_LANGFUSE) }));
  await release(FROM_LANGFUSE.name);
  await setCanary({ steps: [1, 50] });
  const { id } = await ship('trial', told('Be brief.', { model: { use: 'main/new', temperature: 0 } }));
  const beforeCanaryGrew = Date.now();
  await sleep(2);
  await ok(admin.post(`/releases/${id}/percent`, { percent: 50 }));
  return { beforeCanaryGrew };
}

/** The code that the panel's Connect page shows. */
async function panelSnippet(call) {
  const source = fs.readFileSync(path.join(ROOT, 'components/connect/snippets.ts'), 'utf8');
  const { code } = await transform(source, { loader: 'ts' });
  const { SNIPPETS } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  return SNIPPETS.Python({ ...call, prompt: '售后/退款', question: '能退吗？\n"😊" \\' });
}

export async function startInstall() {
  await prepareTemplate();
  const [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  // `/received` takes the provider's requests since it was last asked. Any other path is read as the admin.
  const inspector = http.createServer(async ({ url }, response) => {
    const take = () =>
      mock.requests.splice(0).map((body) => ({ path: body.path, key: body.headers.authorization, body }));
    response.end(JSON.stringify(url === '/received' ? take() : (await reins.admin.get(url)).body));
  });
  const stop = () => Promise.all([reins.stop(), mock.close(), inspector.close()]);
  try {
    await once(inspector.listen(0, '127.0.0.1'), 'listening');
    mock.reply(answer);
    await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: mock.url, apiKey: 'test' }));
    const { beforeCanaryGrew } = await releasePrompts(reins.admin);
    const keyOf = async (fields) => (await reins.key({ environment: 'production', ...fields })).key;
    const key = await keyOf();
    const variables = {
      REINS_URL: reins.url,
      REINS_KEY: key,
      TEST_PROVIDER_KEY: await keyOf({ provider: 'main' }),
      TEST_LIMITED_KEY: await keyOf({ limits: { requestsPerMinute: 1 } }),
      TEST_BEFORE_CANARY_GREW: String(beforeCanaryGrew),
      TEST_PROVIDER_URL: mock.url,
      TEST_INSPECTOR_URL: `http://127.0.0.1:${inspector.address().port}`,
      TEST_PANEL_SNIPPET: await panelSnippet({ baseUrl: `${reins.url}/v1`, key }),
    };
    return { variables, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
