// Apps written as their SDKs' own docs show, with only the base URL and the key changed.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runApp } from '../support/apps.mjs';
import { startRuntime } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';

const ANSWER = 'It has shipped 📦';
const AFTER_TOOL = 'I hear that A100 is in Leeds';
const VECTOR = [0.5, -0.25];

const textOf = ({ content }) => (typeof content === 'string' ? content : content.map(({ text }) => text).join(''));

function playModel({ path, messages, tools, response_format }) {
  if (path.endsWith('/embeddings')) return { chunks: [JSON.stringify({ data: [{ index: 0, embedding: VECTOR }] })] };
  if (!path.endsWith('/chat/completions')) return { status: 404 };
  if (messages.at(-1).role === 'tool') return `I hear that ${textOf(messages.at(-1))}`;
  if (tools) return { toolCalls: [{ name: tools[0].function.name, arguments: { order: 'A100' } }] };
  return response_format ? '{"order":"A100"}' : ANSWER;
}

let rt;
let key;
beforeAll(async () => {
  rt = await startRuntime();
  rt.mock.reply(playModel);
  ({ key } = await rt.reins.key({ provider: 'main' }));
});
afterAll(() => rt.stop());

test.each([
  { app: 'openai-chat', prints: [ANSWER, ANSWER, 'A100'], turns: 3, loops: 0 },
  { app: 'openai-responses', prints: [ANSWER, ANSWER, 'A100'], turns: 3, loops: 0 },
  { app: 'anthropic', prints: [ANSWER, ANSWER, AFTER_TOOL], turns: 4, loops: 1, model: /^claude-opus/ },
  { app: 'ai-sdk', prints: [ANSWER, 'A100', AFTER_TOOL, VECTOR.join()], turns: 4, loops: 1 },
  { app: 'langchain', prints: [ANSWER, 'A100', AFTER_TOOL, VECTOR.join()], turns: 4, loops: 1 },
  { app: 'agents', prints: [AFTER_TOOL, AFTER_TOOL], turns: 4, loops: 2, model: /^gpt-/ },
])('$app', async ({ app, prints, turns, loops, model = /^gpt-4o$/ }) => {
  const from = new Date().toISOString();
  rt.mock.requests.length = 0;
  expect(await runApp(app, rt.reins.url, key)).toEqual(prints);

  const sent = rt.mock.requests.filter(({ messages }) => messages);
  expect(sent).toHaveLength(turns);
  for (const call of sent) {
    expect(call.model).toMatch(model);
    expect(call.messages.slice(0, 2).map(textOf)).toEqual(['You answer for a kettle shop.', 'Where is order A100?']);
  }

  const { items } = await ok(rt.reins.admin.get(`/turns?from=${from}`));
  expect(items.map(({ error }) => error)).toEqual(Array(turns).fill(null));
  expect(new Set(items.map(({ prompt }) => prompt)).size).toBe(1);
  const traces = new Set(items.flatMap(({ traceId }) => traceId ?? []));
  expect(traces.size).toBe(loops);
  for (const trace of traces) expect((await ok(rt.reins.admin.get(`/turns?trace=${trace}`))).items).toHaveLength(2);
});
