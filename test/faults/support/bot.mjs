import { randomUUID } from 'node:crypto';
import { request } from 'undici';
import { startMockProvider } from '../../support/mock-provider.mjs';
import { ok } from '../../support/session.mjs';
import { ship } from '../../support/ship.mjs';
import { until } from '../../support/until.mjs';

const PATIENCE_MS = 30_000;

function readStream(raw) {
  const events = raw.trimEnd().split('\n\n');
  const isWhole = events.at(-1) === 'data: [DONE]';
  const frames = events.slice(0, isWhole ? -1 : undefined).map((event) => JSON.parse(event.slice('data:'.length)));
  const text = frames.map(({ choices }) => choices?.[0]?.delta.content ?? '').join('');
  return { text, error: isWhole ? undefined : (frames.at(-1).error ?? { code: 'no_end' }) };
}

function readWhole(raw) {
  const { choices, error } = JSON.parse(raw);
  return { text: choices?.[0].message.content, toolCalls: choices?.[0].message.tool_calls, error };
}

/** One turn. It never throws: whatever went wrong is its `error`. */
async function chat({ url }, key, body) {
  const sentAt = performance.now();
  try {
    const { headers, body: reply } = await request(`${url}/v1/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
      headersTimeout: PATIENCE_MS,
      bodyTimeout: PATIENCE_MS,
    });
    const read = headers['content-type'].startsWith('text/event-stream') ? readStream : readWhole;
    const [bundle, degraded] = [headers['x-reins-bundle'], 'x-reins-degraded' in headers];
    return { ...read(await reply.text()), bundle, degraded, sentAt, ms: performance.now() - sentAt };
  } catch (error) {
    return { error: { code: error.code ?? error.message }, sentAt, ms: performance.now() - sentAt };
  }
}

/** A mock model that gives `answer(body)` and keeps no request. */
export async function startModel({ defer }, answer) {
  const model = await startMockProvider();
  defer(model.close);
  model.reply((body) => {
    model.requests.length = 0;
    return answer(body);
  });
  return model;
}

/** A prompt of its own on this model, once every replica serves it. */
export async function shipBot({ reins, key, replicas }, model, fields = {}) {
  const id = randomUUID();
  await ok(reins.admin.put(`/providers/${id}`, { kind: 'openai', baseUrl: model.url, apiKey: 'none' }));
  const promptOf = (more) => ({
    messages: [{ role: 'system', content: 'You answer for a shop.' }],
    ...more,
    id,
    model: { use: `${id}/mock`, ...more.model },
  });
  const bodyOf = (content, { conversation, ...rest } = {}) => ({
    model: id,
    messages: [{ role: 'user', content }],
    reins: { conversation },
    ...rest,
  });

  const bot = {
    id,
    bodyOf,
    release: (more) => ship(reins.admin, promptOf(more)),
    say: (replica, content, options) => chat(replica, key, bodyOf(content, options)),
    /** The bundle that a replica serves now. It makes no turn. */
    async servedBy({ url }) {
      const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
      const reply = await request(`${url}/v1/render`, { method: 'POST', headers, body: JSON.stringify(bodyOf('Hi')) });
      await reply.body.dump();
      return reply.headers['x-reins-bundle'];
    },
  };
  bot.first = await bot.release(fields);
  for (const replica of replicas)
    await until('a replica to serve a new prompt', async () => (await bot.servedBy(replica)) === bot.first.bundle);
  return bot;
}
