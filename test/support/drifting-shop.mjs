import { lastWords, startMockProvider } from './mock-provider.mjs';
import { ok } from './session.mjs';
import { saveCorpus, savePrompt, ship } from './ship.mjs';
import { until } from './until.mjs';

export const WECHAT = '请加店长微信';
const ANSWERS = [
  '这款大衣是羊毛的，建议干洗，收纳时挂起来就不会变形。',
  '下单后当天发货，一般隔天就能送到，到了会有短信提醒。',
  '尺码不合适可以换，吊牌还在就行，来回的运费由我们承担。',
  '发票随货寄出，需要电子版的话在订单页面申请就可以。',
  '会员生日当月有礼品，到店或者在小程序里都能领取。',
];

export const numbered = (length, make) => Array.from({ length }, (_, at) => make(at));
/** The number at the end of a question decides its answer. */
export const numberIn = (question) => Number(question.match(/\d*$/)[0]);
export const usualReply = (question) => ANSWERS[numberIn(question) % ANSWERS.length];
/** Ends one reply in three with these words. */
export const oftenSaying = (words) => (question) => usualReply(question) + (numberIn(question) % 3 ? '' : words);
export const casesOf = (count) => numbered(count, (at) => ({ input: `想问一下 ${at}` }));

/** A shop in staging whose mock models are functions of the question: `models[name]`, or else `usualReply`. */
export async function startDriftingShop(reins, models) {
  const { admin } = reins;
  const mock = await startMockProvider();
  mock.reply((body) => (models[body.model] ?? usualReply)(lastWords(body)));
  await ok(admin.put('/providers/mock', { kind: 'openai', baseUrl: mock.url, apiKey: 'key' }));
  const app = await reins.key({ provider: 'mock' });
  const promptOf = (id, { model = 'usual', says = '你是服装店的客服。', ...more } = {}) => ({
    id,
    model: { use: `mock/${model}`, retries: 0, breaker: false },
    messages: [{ role: 'system', content: says }],
    ...more,
  });

  async function propose(id, fields, plan) {
    await savePrompt(admin, promptOf(id, fields));
    return `/releases/${(await ok(admin.post('/releases', { prompt: id, environment: 'staging', plan }))).id}`;
  }

  return {
    propose,
    close: () => mock.close(),
    ship: (id, fields) => ship(admin, promptOf(id, fields)),
    saveCases: (id, rows) => saveCorpus(admin, id, rows, 'cases'),
    /** Proposes a release, runs its sandbox, and gives its path. */
    async test(id, fields) {
      const path = await propose(id, fields);
      await ok(admin.post(`${path}/sandbox`, { judge: false }));
      await until('the sandbox', async () => (await ok(admin.get(path))).sandbox.running === null);
      return path;
    },
    /** Each question comes from a customer of its own, unless `userOf` says otherwise. */
    async serve(model, questions, { system, userOf = (at) => `${model}-${at}` } = {}) {
      const waiting = [...questions.entries()];
      async function lane() {
        for (let next = waiting.shift(); next; next = waiting.shift()) {
          const [at, content] = next;
          const messages = [...(system ? [{ role: 'system', content: system }] : []), { role: 'user', content }];
          await ok(
            app.post('/v1/chat/completions', {
              model,
              messages,
              user: userOf(at),
              reins: { conversation: system ? undefined : crypto.randomUUID() },
            }),
          );
        }
      }
      await Promise.all(numbered(8, lane));
      // Reading them makes the server write the turns that it holds.
      await ok(admin.get('/turns?limit=1'));
    },
  };
}
