import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, ship } from '../support/ship.mjs';

let reins;
let provider;
let client;

beforeAll(async () => {
  // `npm run test:guards` points this at builds that each lack one guard.
  [reins, provider] = await Promise.all([startReins({ dist: process.env.TEST_DIST }), startMockProvider()]);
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
    messages: [{ role: 'system', content: '你是店铺客服😊' }],
    examples: { corpus: 'emoji-examples', top: 4 },
    style: { emoji_share: 0.3 },
  });
  beforeAll(() => saveCorpus(reins.admin, 'emoji-examples', examples));

  test('the quality gate keeps such a corpus out of production', async () => {
    await savePrompt(reins.admin, shop);
    const release = await ok(reins.admin.post('/releases', { prompt: 'emoji', environment: 'production' }));
    expect(release.blockers.find(({ code }) => code === 'quality')?.message).toMatch(/50 of 60 examples have emoji/);
    expect((await reins.admin.post(`/releases/${release.id}/start`)).status).toBe(409);
  });

  test('only the set share of conversations meets emoji, in instruction, examples or reply', async () => {
    await ship(reins.admin, shop);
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
  const sendQuote = {
    name: 'send_quote',
    description: '客户要报价单时发送',
    when: ['facts.quote_exists'],
    once_per: 'conversation',
  };
  const actionsIn = async (conversation, text, facts = { quote_exists: true }) =>
    (await ask('quotes', text, { user: 'wang', reins: { conversation, facts } })).choices[0].message.tool_calls
      ?.length ?? 0;

  beforeAll(async () => {
    await ship(reins.admin, prompt('quotes', { actions: [sendQuote] }));
    provider.reply(({ messages }) =>
      messages.at(-1).content === '给我来一份报价单' ? { toolCalls: [{ name: 'send_quote' }] } : '好的',
    );
  });

  test('a keyword without the intent, or the intent without the facts, sends nothing', async () => {
    expect(await actionsIn('polite', '您发报价单过来我帮您看看')).toBe(0);
    expect(await actionsIn('no-facts', '给我来一份报价单', { quote_exists: false })).toBe(0);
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
