import { randomUUID } from 'node:crypto';
import OpenAI from 'openai';
import { startMockProvider } from './mock-provider.mjs';
import { ok } from './session.mjs';
import { ship } from './ship.mjs';

/** A model that asks for the calls in a message such as `do refund {"order":"1"}`, and repeats any tool results. */
export function obedient({ messages }) {
  // A restored install may still have rows to embed.
  if (!messages) return { status: 404 };
  const results = messages.slice(messages.findLastIndex(({ role }) => role !== 'tool') + 1);
  if (results.length) return results.map(({ content }) => content).join('\n');
  const said = messages.at(-1).content;
  const toolCalls = [...said.matchAll(/^do (\S+) ?(.*)$/gm)].map(([, name, given]) => ({ name, arguments: given }));
  return toolCalls.length ? { toolCalls } : `re: ${said}`;
}

/** Prompts in staging on a mock model, and a customer who talks to them through the official client. */
export async function startBot(reins) {
  const model = await startMockProvider();
  model.reply(obedient);
  await ok(reins.admin.put('/providers/mock', { kind: 'openai', baseUrl: model.url, apiKey: 'none' }));
  const { key } = await reins.key();

  return {
    model,
    /** Releases a prompt with these fields, and returns `say(text, options)`, which gives the reply's message. */
    async ship(fields = {}) {
      const id = fields.id ?? randomUUID();
      const messages = [{ role: 'system', content: 'You answer for a shop.' }];
      await ship(reins.admin, { id, model: { use: 'mock/chat', retries: 0, breaker: false }, messages, ...fields });
      return async (content, { url = reins.url, user, conversation, facts, idempotencyKey, ...rest } = {}) => {
        const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: key, maxRetries: 0 });
        const body = {
          model: id,
          user,
          messages: [{ role: 'user', content }],
          reins: { conversation, facts },
          ...rest,
        };
        const reply = await client.chat.completions.create(body, { headers: { 'idempotency-key': idempotencyKey } });
        return { ...reply.choices[0].message, requestId: reply._request_id };
      };
    },
  };
}
