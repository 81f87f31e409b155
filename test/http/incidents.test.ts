import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins;
let provider;
let client;

beforeAll(async () => {
  // `npm run test:guards` points this at builds that each lack one guard.
  [reins, provider] = await Promise.all([
    startReins(process.env.TEST_DIST && { dist: process.env.TEST_DIST }),
    startMockProvider(),
  ]);
  await ok(reins.admin.put('/providers/main', { kind: 'openai', baseUrl: provider.url, apiKey: 'sk-test' }));
  client = new OpenAI({ baseURL: `${reins.url}/v1`, apiKey: (await reins.key()).key, maxRetries: 0 });
});
afterAll(() => Promise.all([reins.stop(), provider.close()]));

const prompt = (id, more = {}) => ({
  id,
  model: { use: 'main/mock' },
  messages: [{ role: 'system', content: '你是店铺客服。' }],
  ...more,
});
const customer = (content) => ({ role: 'user', content });
const ask = (model, text, more = {}) => client.chat.completions.create({ model, messages: [customer(text)], ...more });
const textOf = (completion) => completion.choices[0].message.content;
const ratiosOf = async (id) => (await ok(reins.admin.get(`/ratios?prompt=${id}`))).items.at(-1).ratios;

describe('incident 1: emoji in the examples beat the instruction', () => {
  const EMOJI = /😊|\[微笑\]|\^_\^/u;
  const faces = ['😊', '[微笑]', ' ^_^'];
  const examples = Array.from({ length: 60 }, (_, n) => ({
    input: `${n} 号商品什么时候发货`,
    output: `${n} 号商品明天发货${n < 50 ? faces[n % 3] : ''}`,
  }));
  const shop = prompt('emoji', {
    messages: [{ role: 'system', content: 'You answer for a shop. Never use emoji.' }],
    examples: { corpus: 'emoji-examples', top: 4 },
  });
  beforeAll(() => saveCorpus(reins.admin, 'emoji-examples', examples));

  const qualityBlocker = ({ blockers }) => blockers.find(({ code }) => code === 'quality')?.message ?? '';
  async function propose(fields) {
    await savePrompt(reins.admin, fields);
    return ok(reins.admin.post('/releases', { prompt: fields.id, environment: 'production' }));
  }

  test('the quality gate keeps such a corpus out of production, and offers a fix and a waiver', async () => {
    await saveCorpus(reins.admin, 'waived', examples);
    const release = await propose({ ...shop, id: 'waived', examples: 'waived' });
    expect(qualityBlocker(release)).toMatch(/50 of 60 examples have emoji/);
    expect((await reins.admin.post(`/releases/${release.id}/start`)).status).toBe(409);

    expect((await ok(reins.admin.post('/corpora/waived/quality/fix', { check: 'emoji' }))).update).toHaveLength(50);
    await ok(reins.admin.post('/corpora/waived/waivers', { check: 'emoji', reason: '春节活动' }));
    expect(qualityBlocker(await ok(reins.admin.get(`/releases/${release.id}`)))).toBe('');
  });

  test('also where the ban stands in a fragment, and the corpus page says so first', async () => {
    await savePrompt(reins.admin, prompt('voice', { messages: [{ role: 'system', content: '不要使用表情符号。' }] }));
    const messages = [{ role: 'system', content: '你是店铺客服。{% include "voice" %}' }];
    expect(qualityBlocker(await propose({ ...shop, id: 'included', messages }))).toMatch(/50 of 60/);
    const { findings } = await ok(reins.admin.post('/corpora/emoji-examples/quality', {}));
    expect(findings[0]).toMatchObject({ check: 'emoji', severity: 'block', prompts: ['included'] });
  });

  test('an author who chooses a share gets emoji in only that share of conversations', async () => {
    const messages = [{ role: 'system', content: '你是店铺客服😊' }];
    await ship(reins.admin, { ...shop, messages, style: { emoji_share: 0.3 } });
    provider.reply('明天发货😊请放心[微笑] ^_^');
    let withEmoji = 0;
    for (let n = 0; n < 100; n++) {
      const who = { user: `u${n}`, reins: { conversation: `c${n}` } };
      const hadEmoji = EMOJI.test(textOf(await ask('emoji', '3 号商品什么时候发货', who)));
      expect(EMOJI.test(JSON.stringify(provider.requests.at(-1).messages))).toBe(hadEmoji);
      const streamed = await client.chat.completions
        .stream({ model: 'emoji', messages: [customer('4 号商品呢')], ...who })
        .finalContent();
      expect(EMOJI.test(streamed)).toBe(hadEmoji);
      withEmoji += Number(hadEmoji);
    }
    expect(withEmoji).toBeGreaterThan(15);
    expect(withEmoji).toBeLessThan(45);
    expect((await ratiosOf('emoji')).emoji).toEqual({ count: 2 * withEmoji, total: 200, countBeforeGuards: 200 });
  });
});

describe('incident 2: a retrieved answer was stored as the customer’s words', () => {
  test('it reaches the model once, as reference, and the replies do not grow', async () => {
    const retrieved = '七天内可以无理由退货';
    await ship(reins.admin, prompt('history'));
    // As the model did then: it goes along with whatever the customer seems to have said before.
    provider.reply(
      ({ messages }) =>
        `收到：${messages.filter(({ role, content }) => role === 'user' && content === retrieved).map(({ content }) => content)}`,
    );
    const who = { user: 'li', reins: { conversation: 'returns' } };

    const replies = [];
    for (const question of ['能退货吗', '运费谁出', '多久到账']) {
      replies.push(
        textOf(
          await ask('history', '', {
            ...who,
            messages: [{ ...customer(retrieved), source: 'retrieved' }, customer(question)],
          }),
        ),
      );
      expect(JSON.stringify(provider.requests.at(-1).messages).split(retrieved)).toHaveLength(2);
    }
    await ask('history', '谢谢', who);

    expect(replies).toEqual(['收到：', '收到：', '收到：']);
    const { messages } = provider.requests.at(-1);
    expect(messages.filter(({ role }) => role === 'user').map(({ content }) => content)).toEqual([
      '能退货吗',
      '运费谁出',
      '多久到账',
      '谢谢',
    ]);
    expect(JSON.stringify(messages)).not.toContain(retrieved);
    expect((await ratiosOf('history')).contextKeptOut.count).toBe(3);
  });
});

describe('incident 3: a price list went out four times', () => {
  const sendQuote = { name: 'send_quote', description: '客户要报价单时发送' };
  const ASKS = '给我来一份报价单';
  const callsIn = (completion) => completion.choices[0].message.tool_calls?.length ?? 0;
  const actionsIn = async (conversation, text) =>
    callsIn(await ask('quotes', text, { user: 'wang', reins: { conversation } }));

  /** Asks for the price list or the refund that the customer names, and says so in words after a result. */
  function eager({ messages }) {
    const { role, content } = messages.at(-1);
    const order = /退款 (\d+)$/.exec(content)?.[1];
    if (role === 'user' && order) return { toolCalls: [{ name: 'refund', arguments: JSON.stringify({ order }) }] };
    return role === 'user' && content === ASKS ? { toolCalls: [{ name: 'send_quote' }] } : `好的 ${messages.length}`;
  }

  /** A customer whose app sends its own history, as far as `keep` leaves it. Gives the number of calls handed over. */
  async function talk(model, texts, more = {}, keep = (messages) => messages) {
    const messages = [];
    let handed = 0;
    for (const text of texts) {
      messages.push(customer(text));
      const completion = await ask(model, '', { ...more, messages: keep(messages) });
      const { message } = completion.choices[0];
      const results = (message.tool_calls ?? []).map(({ id }) => ({ role: 'tool', tool_call_id: id, content: 'sent' }));
      messages.push(message, ...results);
      handed += callsIn(completion);
    }
    return handed;
  }
  const onlyText = (messages) =>
    messages.flatMap(({ role, content }) => (role === 'tool' ? [] : { role, content: content ?? '已发送' }));

  let payments;
  const paid = () => payments.events.map(({ data }) => data.args.order);
  beforeAll(async () => {
    payments = await startReceiver(reins.admin, 'payments');
    const actions = [sendQuote, { name: 'refund', description: '客户要求退款时', webhook: 'payments' }];
    await ship(reins.admin, prompt('quotes', { actions }));
    const model = { use: 'main/mock', retries: 0, breaker: false };
    await ship(reins.admin, prompt('fails', { actions, model }));
    await ship(reins.admin, prompt('falls-back', { actions, model, fallback_reply: '系统繁忙' }));
  });
  beforeEach(() => {
    provider.reply(eager);
    payments.answer();
  });
  afterAll(() => payments.close());

  test('a keyword without the intent sends nothing', async () => {
    expect(await actionsIn('polite', '您发报价单过来我帮您看看')).toBe(0);
  });

  test.each([
    ['a conversation', { reins: { conversation: 'four' } }],
    ['only a user', { user: 'zhao' }],
    ['only its history', {}],
    ['only the text of its history', {}, onlyText],
    ['only the end of its history', {}, (messages) => onlyText(messages).slice(-9)],
  ])(
    'asked on four turns, it happens once, and another order still runs: an app that sends %s',
    async (_, who, keep) => {
      expect(await talk('quotes', Array(4).fill(ASKS), who, keep)).toBe(1);
      await talk('quotes', ['退款 7', '退款 7', '请退款 7', '退款 8', '退款 7'], who, keep);
      expect(paid()).toEqual(['7', '8']);
    },
  );

  test('a call that another system made counts, if the history shows it', async () => {
    const call = { id: 'a', type: 'function', function: { name: 'refund', arguments: '{"order":9,"note":null}' } };
    await ask('quotes', '', {
      messages: [customer('在吗'), { role: 'assistant', tool_calls: [call] }, customer('退款 9')],
    });
    expect(paid()).toEqual([]);
  });

  test.each([
    ['an idempotent action', [{ ...sendQuote, idempotent: true }]],
    ['an action whose author opts out', [{ ...sendQuote, once_per: 'turn' }]],
    ["the caller's own tool", [], [{ type: 'function', function: sendQuote }]],
  ])('%s repeats', async (name, actions, tools) => {
    await ship(reins.admin, prompt('repeats', { actions }));
    for (const who of [{}, { reins: { conversation: name } }])
      expect(await talk('repeats', Array(4).fill(ASKS), { ...who, tools })).toBe(4);
  });

  test.each([
    ['falls-back', '系统繁忙'],
    ['fails', 'an error'],
  ])('a refund that ran before the model failed is in the history, and is not paid again: %s', async (id, got) => {
    const who = { reins: { conversation: id } };
    provider.reply((body) => (body.messages.at(-1).role === 'tool' ? { status: 500 } : eager(body)));
    expect(await ask(id, '退款 7', who).then(textOf, () => 'an error')).toBe(got);
    provider.reply(eager);
    await ask(id, '退了吗？退款 7', who);

    expect(paid()).toEqual(['7']);
    const results = provider.requests.at(-1).messages.filter(({ role }) => role === 'tool');
    expect(results.map(({ content }) => JSON.parse(content).status)).toEqual(['done', 'refused']);
  });

  const failsAfterResult = (body) => (body.messages.at(-1).role === 'tool' ? { status: 500 } : eager(body));
  const CALLERS = {
    nobody: () => ({}),
    user: (user) => ({ user }),
    conversation: (conversation) => ({ reins: { conversation } }),
  };
  let orders = 100;
  test.each(Object.keys(CALLERS))('nor by a client that retries, streamed or not, and names %s', async (names) => {
    provider.reply(failsAfterResult);
    const asked = [];
    for (const model of ['fails', 'falls-back'])
      for (const stream of [false, true]) {
        const order = String(orders++);
        asked.push(order);
        const body = { model, stream, messages: [customer(`退款 ${order}`)], ...CALLERS[names](order) };
        for (const _ of ['once', 'again'])
          await client.chat.completions
            .create(body)
            .asResponse()
            .then(
              (reply) => reply.text(),
              () => {},
            );
      }
    expect(paid()).toEqual(asked);
  });

  test.each(Object.keys(CALLERS))('nor by one that hangs up while the refund runs, and names %s', async (names) => {
    const order = String(orders++);
    const body = { model: 'quotes', messages: [customer(`退款 ${order}`)], ...CALLERS[names](order) };
    const leaving = new AbortController();
    payments.answer(() => {
      leaving.abort();
      return sleep(200, {});
    });
    await expect(client.chat.completions.create(body, { signal: leaving.signal })).rejects.toThrow('aborted');
    await client.chat.completions.create(body);
    await expect.poll(() => reins.sql(`SELECT FROM "Action" WHERE state = 'running'`)).toEqual([]);
    await client.chat.completions.create(body);
    expect(paid()).toEqual([order]);
  });

  test('but a stranger who opens with the words of an answered turn is another customer', async () => {
    for (const _ of ['one', 'other']) await ask('quotes', '退款 55');
    expect(paid()).toEqual(['55', '55']);
  });

  test('the history also keeps the result that the app reported, once however often it tries', async () => {
    const who = { reins: { conversation: 'reported' } };
    const [{ id }] = (await ask('falls-back', ASKS, who)).choices[0].message.tool_calls;
    const report = { ...who, messages: [{ role: 'tool', tool_call_id: id, content: '已发送' }] };
    provider.reply({ status: 500 });
    for (const _ of ['once', 'again']) expect(textOf(await ask('falls-back', '', report))).toBe('系统繁忙');
    provider.reply(eager);
    await ask('falls-back', '发了吗', who);
    expect(provider.requests.at(-1).messages.filter(({ role }) => role === 'tool')).toMatchObject(report.messages);
  });

  test('20 requests at once yield one action, also across a restart', async () => {
    const burst = async () =>
      (await Promise.all(Array.from({ length: 20 }, () => actionsIn('burst', '给我来一份报价单')))).reduce(
        (a, b) => a + b,
      );
    expect(await burst()).toBe(1);
    expect((await ratiosOf('quotes')).refusedAction.count).toBeGreaterThanOrEqual(19);
    await reins.restart('SIGKILL');
    expect(await burst()).toBe(0);
    expect(await actionsIn('another', '给我来一份报价单')).toBe(1);
  });
});

describe('incident 4: the reply stuttered', () => {
  test('one-character frames become at most one frame in 120 ms, reasoning too', async () => {
    const reasoning = '客户在问物流，先查订单状态再回答。'.repeat(2);
    const text = '您的包裹今天上午从杭州仓发出，预计明天下午送达。'.repeat(3);
    await ship(reins.admin, prompt('stream'));
    provider.reply({ reasoning, text, everyMs: 8, finishReason: '' });

    const startedAt = performance.now();
    const choices = [];
    for await (const chunk of await ask('stream', '到哪了', { stream: true })) choices.push(...chunk.choices);
    const windows = (performance.now() - startedAt) / 120;

    const frames = choices.map(({ delta }) => delta).filter((delta) => delta.content || delta.reasoning_content);
    expect(frames.map((delta) => delta.content ?? '').join('')).toBe(text);
    expect(frames.map((delta) => delta.reasoning_content ?? '').join('')).toBe(reasoning);
    expect(frames.length).toBeGreaterThan(2);
    expect(frames.length).toBeLessThanOrEqual(2 + windows);
    expect(choices.map((choice) => choice.finish_reason).filter(Boolean)).toEqual(['stop']);
    const { redraws } = await ratiosOf('stream');
    expect(redraws.count / redraws.total).toBeLessThanOrEqual(1000 / 120);
    expect(redraws.countBeforeGuards).toBeGreaterThan(redraws.count);
  });
});

describe('incident 5: the cleaned examples changed nothing', () => {
  test('a second after a release, every replica uses the new examples, though the label is the same', async () => {
    const shop = prompt('cached', {
      version: '1.0.0',
      model: { use: 'practice/nearest' },
      examples: { corpus: 'cached-examples' },
    });
    const other = client.withOptions({ baseURL: `${(await reins.replica()).url}/v1` });

    async function release(answer) {
      await saveCorpus(reins.admin, 'cached-examples', [{ input: '能开发票吗', output: answer }]);
      const { bundle } = await ship(reins.admin, shop);
      await sleep(1000);
      for (const replica of [client, other]) {
        const { data, response } = await replica.chat.completions
          .create({ model: 'cached', messages: [customer('能开发票吗')] })
          .withResponse();
        expect(textOf(data)).toBe(answer);
        expect(response.headers.get('x-reins-bundle')).toBe(bundle);
        await expect
          .poll(async () => (await reins.admin.get(`/turns/${response.headers.get('x-request-id')}`)).body.bundle)
          .toBe(bundle);
      }
      return bundle;
    }
    expect(await release('可以的亲😊')).not.toBe(await release('可以，请提供抬头。'));
  });
});
