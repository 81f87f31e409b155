import OpenAI from 'openai';
import { expect } from 'vitest';
import { startMockProvider } from './mock-provider.mjs';
import { startReins } from './reins.mjs';
import { ok } from './session.mjs';
import { ship } from './ship.mjs';

export const user = (content, more) => ({ role: 'user', content, ...more });
export const assistant = (content, more) => ({ role: 'assistant', content, ...more });
export const system = (content) => ({ role: 'system', content });
/** A user message with notes that match, and then these words. */
export const noted = (notes, words) => ({
  role: 'user',
  content: expect.stringMatching(
    RegExp(`^<operator_notes>.*${notes}.*</operator_notes>${words ? `\n\n${words}` : ''}$`, 's'),
  ),
});

/** An install whose provider `main` is a mock, with a staging key and the official client. */
export async function startRuntime() {
  const [reins, mock] = await Promise.all([startReins(), startMockProvider()]);
  await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: mock.url, apiKey: 'test' }));
  const app = await reins.key();
  const openai = new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: app.key, maxRetries: 0 });
  const bodyOf = (model, said, more) => ({ model, messages: typeof said === 'string' ? [user(said)] : said, ...more });
  const turnOf =
    ({ headers }) =>
    () =>
      ok(reins.admin.get(`/turns/${headers.get('x-request-id')}`));

  return {
    reins,
    mock,
    app,
    openai,
    release: (id, fields) =>
      ship(reins.admin, { id, model: { use: 'main/mock', retries: 0 }, messages: [system('Be brief.')], ...fields }),
    render: (model, said, more, headers) => ok(app.post('/v1/render', bodyOf(model, said, more), headers)),
    /** The messages of the latest call to the provider. */
    sent: () => mock.requests.at(-1).messages,

    async chat(model, said, more, headers) {
      const reply = await app.post('/v1/chat/completions', bodyOf(model, said, more), headers);
      const message = reply.body.choices?.[0].message;
      return { ...reply, message, text: message?.content, error: reply.body.error, turn: turnOf(reply) };
    },

    async stream(model, said, more, headers) {
      const chunks = [];
      const body = { ...bodyOf(model, said, more), stream: true };
      const { data, response } = await openai.chat.completions.create(body, { headers }).withResponse();
      for await (const chunk of data) chunks.push(chunk);
      const piecesOf = (field) => chunks.flatMap((chunk) => chunk.choices[0]?.delta[field] ?? []);
      const pieces = piecesOf('content');
      return {
        chunks,
        pieces,
        text: pieces.join(''),
        reasoning: piecesOf('reasoning_content').join(''),
        turn: turnOf(response),
      };
    },

    stop: () => Promise.all([reins.stop(), mock.close()]),
  };
}
