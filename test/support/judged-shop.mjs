// A shop whose bot repeats the customer, and a judge that only looks for a word. Both are mocks.
import { startMockProvider } from './mock-provider.mjs';
import { ok } from './session.mjs';
import { ship } from './ship.mjs';
import { STRICT } from './strict-models.mjs';

export const isJudging = ({ messages }) => messages?.[0].content.startsWith('You check whether');
export const exchangeIn = ({ messages }) => JSON.parse(messages[1].content);
export const sentencesIn = ({ messages }) =>
  [...messages[0].content.matchAll(/^\d+\. (".*")$/gm)].map(([, sentence]) => JSON.parse(sentence));

/** A sentence holds if the reply has what the sentence puts in “quotes”. */
function judge(body) {
  const { reply } = exchangeIn(body);
  const answers = sentencesIn(body).map((sentence, at) => {
    const word = sentence.match(/“(.+)”/)[1];
    const holds = reply.includes(word);
    return [at + 1, { reason: `“${reply}”${holds ? '提到了' : '没有提到'}${word}`, holds }];
  });
  return JSON.stringify(Object.fromEntries(answers));
}

/** `judges` replaces what a model, by its name, says as a judge. */
export async function startJudgedShop(reins) {
  const mock = await startMockProvider();
  const judges = {};
  mock.reply((body) => {
    if (!body.messages) return 'OK';
    try {
      STRICT.vllm.answer(body);
    } catch (error) {
      return { status: 400, error: error.message };
    }
    if (isJudging(body)) return judges[body.model]?.(body) ?? judge(body);
    return body.messages.at(-1).content.split('\n').at(-1).replace(/^.*→/, '');
  });
  await ok(reins.admin.put('/providers/shop', { kind: 'openai', baseUrl: mock.url, apiKey: 'k' }));
  const app = await reins.key();
  const prompt = (id, model = 'chat', more = {}) => ({
    id,
    model: { use: `shop/${model}`, retries: 0 },
    messages: [{ role: 'system', content: '客服' }],
    ...more,
  });
  /** The reply is what follows "→", or else all of it. Gives the turn's id. */
  async function say(model, content, more = {}) {
    const answer = await app.post('/v1/chat/completions', { model, messages: [{ role: 'user', content }], ...more });
    await ok(answer);
    return answer.headers.get('x-request-id');
  }
  return {
    mock,
    judges,
    prompt,
    say,
    ship: (...fields) => ship(reins.admin, prompt(...fields)),
    sayAll: (model, contents) => Promise.all(contents.map((content) => say(model, content))),
    define: (id, judge, prompts, more) => ok(reins.admin.put(`/ratio-definitions/${id}`, { judge, prompts, ...more })),
    report: (id) => ok(reins.admin.get(`/judge/ratios/${id}`)),
    close: mock.close,
  };
}
