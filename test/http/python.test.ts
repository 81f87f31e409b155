import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { SNIPPETS } from '../../components/connect/snippets';
import { ROOT } from '../../scripts/build.mjs';
import { importFiles } from '../support/imports.mjs';
import { lacksPackage, runPython } from '../support/python.mjs';
import { startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt } from '../support/ship.mjs';

const LACKS = { openai: lacksPackage('openai'), langfuse: lacksPackage('langfuse') };

let runtime;
let variables;

async function release(prompt) {
  const { admin } = runtime.reins;
  const { id } = await ok(admin.post('/releases', { prompt, environment: 'production' }));
  await ok(admin.post(`/releases/${id}/start`));
}

async function ship(id, content, more = {}) {
  await savePrompt(runtime.reins.admin, {
    id,
    model: { use: 'main/mock', retries: 0 },
    messages: [system(content)],
    ...more,
  });
  await release(id);
}

function model({ messages }) {
  const { role, content } = messages.at(-1);
  if (role === 'tool') return '已发货。';
  if (content.includes('use-tool')) return { toolCalls: [{ name: 'find_order' }] };
  if (content.includes('cut-off')) return { text: '您好', end: 'cut' };
  return content.includes('as-json') ? '{"intent":"refund"}' : '您好，请讲。';
}

beforeAll(async () => {
  runtime = await startRuntime();
  const { reins, mock } = runtime;
  mock.reply(model);
  const policy = { justMe: true, sandbox: 'optional', quality: 'warn', canary: null };
  await ok(reins.admin.patch('/environments/production', { policy }));
  variables = { REINS_URL: reins.url, REINS_KEY: (await reins.key({ environment: 'production' })).key };

  await ship('support', 'You answer for {{ input.shop }}.');
  await ship('售后/退款', 'Be brief.');
  await ship('liquid', '{{ input.name | upcase }}');
  for (const word of ['Hello', 'Hi']) await ship('greeting', `${word} {{ input.name }}`, { tags: ['langfuse:text'] });
  const exported = {
    name: '客服/问答 100%',
    version: 1,
    tags: ['faq'],
    config: { model: 'main/mock', temperature: 0.3 },
    prompt: [system('As {"city": "{{城市}}"}'), { type: 'placeholder', name: 'history' }, user('{{q}}')],
  };
  await ok(importFiles(reins.admin, { 'export.json': JSON.stringify(exported) }));
  await release(exported.name);
});
afterAll(() => runtime.stop());

test.for(Object.keys(LACKS))('what an app does with %s', async (name, { skip }) => {
  skip(!!LACKS[name], LACKS[name]);
  const { stderr } = await runPython([path.join(ROOT, `test/python/with_${name}.py`)], variables);
  expect(stderr).toMatch(/^Ran [1-9]\d* tests.*\n\nOK$/m);
});

test("the panel's snippet, as it stands", async ({ skip }) => {
  skip(!!LACKS.openai, LACKS.openai);
  const call = { baseUrl: `${variables.REINS_URL}/v1`, key: variables.REINS_KEY, prompt: '售后/退款' };
  const { stdout } = await runPython(['-c', SNIPPETS.Python({ ...call, question: '能退吗？\n"😊" \\' })]);
  expect([stdout, runtime.sent().at(-1).content]).toEqual([
    '您好，请讲。\n',
    expect.stringContaining('能退吗？\n"😊" \\'),
  ]);
});

test('the example for Langfuse in docs/clients.md, as it stands', async ({ skip }) => {
  skip(!!LACKS.langfuse, LACKS.langfuse);
  const [, example] = fs.readFileSync(path.join(ROOT, 'docs/clients.md'), 'utf8').match(/^```python\n(.*?)^```/ms);
  const { stdout } = await runPython(['-c', example], variables);
  expect(stdout).toBe("[{'role': 'system', 'content': 'You answer for outlet.'}]\n");
});
