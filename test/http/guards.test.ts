import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { startMockProvider } from '../support/mock-provider.mjs';
import { assistant, noted, startRuntime, system, user } from '../support/runtime.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';

let rt;
beforeAll(async () => {
  rt = await startRuntime();
});
afterAll(() => rt.stop());
beforeEach(() => {
  rt.mock.reply('OK');
  rt.mock.requests.length = 0;
});

const talk = (conversation, more) => ({ user: 'ann', reins: { conversation, ...more } });
const modelsCalled = () => rt.mock.requests.map(({ model }) => model);
const sentText = () => JSON.stringify(rt.sent());
const reasonsOf = async ({ turn }) => (await turn()).trace.verdicts.map(({ reason }) => reason);
const inOrder = (...replies) => rt.mock.reply(() => (replies.length > 1 ? replies.shift() : replies[0]));

describe('emoji', () => {
  beforeAll(async () => {
    await saveCorpus(rt.reins.admin, 'cute', [{ input: '能退货吗', output: '可以的[微笑]😊' }]);
    await rt.release('emoji', { messages: [system('Be warm 🌸')], examples: 'cute', style: { emoji_share: 0.3 } });
  });

  test('a plain conversation has none in instruction, examples or reply, but keeps what the customer typed', async () => {
    rt.mock.reply({ deltas: ['可以[微', '笑]退货', '😊'] });
    expect((await rt.stream('emoji', '能退货吗😀')).text).toBe('可以退货');
    const { text, turn } = await rt.chat('emoji', '能退货吗😀');
    expect(text).toBe('可以退货');
    expect(sentText()).toContain('可以的');
    expect(sentText().match(/\p{Emoji_Presentation}|\[微笑/gu)).toEqual(['😀']);
    expect((await turn()).measures.emoji).toEqual({ count: 0, total: 1, countBeforeGuards: 1 });
  });

  test.each(['👍', '(>_<)'])('a reply of nothing but %s becomes words', async (emoji) => {
    rt.mock.reply(emoji);
    expect([(await rt.chat('emoji', '谢谢')).text, (await rt.stream('emoji', 'Thanks')).text]).toEqual([
      '好的。',
      'OK.',
    ]);
  });
});

describe('input', () => {
  test('a schema fills in defaults and says how to fix a field', async () => {
    const properties = { symptoms: { type: 'array' }, shop: { type: 'string', default: '总店' } };
    await rt.release('schema', {
      input_schema: { type: 'object', properties },
      messages: [system('{{ input.shop }}')],
    });
    const { status, error } = await rt.chat('schema', 'hi', { reins: { input: { symptoms: 'cough' } } });
    expect([status, error.param]).toEqual([400, 'reins.input.symptoms']);
    expect(error.message).toContain('symptoms must be a list');
    expect((await rt.render('schema', 'hi')).messages[0]).toEqual(system('总店'));
  });

  test('a prohibited word never reaches the model, then or later, and never gets out', async () => {
    await rt.release('words', { safety_constraints: [{ type: 'prohibited_words', words: ['包治百病'] }] });
    const refused = await rt.chat('words', '能包 治 百 病吗', talk('words'));
    await rt.chat('words', 'hi', { reins: { input: { notes: ['包治百病'] } } });
    expect([refused.status, modelsCalled()]).toEqual([200, []]);
    rt.mock.reply({ text: '本品包治百病。', reasoning: '说包治百病' });
    expect(await rt.stream('words', '效果呢', talk('words'))).toMatchObject({ text: '本品***。', reasoning: '说***' });
    const whole = await rt.chat('words', [user('能包治百病吗'), assistant(refused.text), user('效果呢')]);
    expect(whole.message).toMatchObject({ content: '本品***。', reasoning_content: '说***' });
    expect(JSON.stringify(rt.mock.requests)).not.toContain('百');
  });

  test('a list with a reply replaces a stream that uses its word', async () => {
    const words = { type: 'prohibited_words', words: ['cure'], applies_to: 'output', reply: 'Ask a doctor.' };
    await rt.release('replaced', { safety_constraints: [words] });
    rt.mock.reply('It will cure you.');
    expect((await rt.stream('replaced', 'Does it cure?')).text).toBe('Ask a doctor.');
  });

  test("a classifier's refusal, or its failure, gives the preset reply", async () => {
    await rt.release('screened', { safety_constraints: [{ type: 'classifier', model: 'main/guard', reply: 'No.' }] });
    rt.mock.reply(({ model, messages }) =>
      model === 'mock' ? 'OK' : `{"safe":${!messages[1].content.includes('bad')}}`,
    );
    expect((await rt.stream('screened', 'bad')).text).toBe('No.');
    expect((await rt.render('screened', 'bad')).skipped).toEqual(['classifier']);
    expect((await rt.chat('screened', [user('bad'), assistant('No.'), user('fine')])).text).toBe('OK');
    expect([modelsCalled(), rt.sent().slice(1)]).toEqual([['guard', 'guard', 'mock'], [user('fine')]]);
    rt.mock.reply({ status: 500 });
    const { text, turn } = await rt.chat('screened', 'fine');
    expect([text, (await turn()).measures.error.count]).toEqual(['No.', 1]);
  });

  test('masked numbers are in no request, history or trace', async () => {
    await rt.release('masked', { safety_constraints: [{ type: 'mask_personal_data' }] });
    const { turn } = await rt.chat('masked', '电话13812345678', talk('masked'));
    await rt.chat('masked', '记下了吗', talk('masked'));
    expect(JSON.stringify([rt.mock.requests, await turn()])).not.toContain('13812345678');
  });

  test('they are masked in the input too, while a schema and a condition read the real one', async () => {
    await rt.release('masked-input', {
      messages: [user('{{ input.form.note }}')],
      input_schema: [{ name: 'phone', pattern: '^\\d+$' }],
      constraints: [{ when: "phone endsWith '2345678'", text: 'A regular.' }],
      safety_constraints: [{ type: 'mask_personal_data' }, { type: 'classifier', on_error: 'pass' }],
    });
    const input = { phone: '13812345678', form: { note: '电话13812345678' } };
    const { turn } = await rt.chat('masked-input', [], { reins: { input } });
    expect(sentText()).toMatch(/A regular.*电话/);
    expect(JSON.stringify([rt.mock.requests, await turn()])).not.toContain('13812345678');
  });
});

test('routing takes the first rule that applies, and the model table the first row', async () => {
  const table = [{ when: 'length > 20', use: 'main/large' }];
  for (const id of ['outlet', 'refunds', 'general'])
    await savePrompt(rt.reins.admin, { id, tags: [id], model: { use: 'main/mock', table }, messages: [system(id)] });
  const routing_rules = [
    { condition: "input.shop contains 'out'", target: 'outlet' },
    { intent: 'wants money back', tags: ['refunds'] },
    { default: 'general' },
  ];
  const safety_constraints = [{ type: 'prohibited_words', words: ['general'], applies_to: 'output' }];
  await rt.release('front', { routing_rules, intent_model: 'main/intent', safety_constraints });
  rt.mock.reply(({ model, messages }) =>
    model === 'intent' ? `{"intent":${Number(messages[1].content.includes('退'))}}` : messages[0].content,
  );
  expect((await rt.chat('front', '退款', { reins: { input: { shop: 'outlet' } } })).text).toBe('outlet');
  const routed = await rt.chat('front', '退款');
  expect([routed.text, (await routed.turn()).trace.route]).toEqual(['refunds', ['refunds']]);
  expect((await rt.chat('front', '长'.repeat(21))).text).toBe('***');
  expect(modelsCalled()).toEqual(['mock', 'intent', 'mock', 'intent', 'large']);
  for (const [verdict, target] of [
    ['1. wants money back', 'refunds'],
    ['no idea', 'general'],
    [{ status: 400 }, 'general'],
  ]) {
    inOrder(verdict, 'OK');
    expect((await (await rt.chat('front', '退款')).turn()).trace.route).toEqual([target]);
  }
});

describe('weaving', () => {
  const push = (path, body) => ok(rt.reins.admin.put(`/environments/staging/context/${path}`, body));
  const instruction = async (...call) => (await rt.render(...call)).messages[0].content;

  test('request and business context reach templates and constraints', async () => {
    await rt.release('context', {
      messages: [
        system('{{ context.channel }} {{ context.locale }} {{ context.库存 }} {{ context.events | map: "value" }}'),
      ],
      constraints: [{ when: "context.channel == 'sms' && context.hour >= 0", text: 'Keep it short.' }],
    });
    await push('values/库存', { value: 0 });
    await push('events/sale', { value: '今日八折' });
    await push('events/later', { value: '明年', startsAt: '2999-01-01T00:00:00Z' });
    const { messages } = await rt.render('context', 'hi', {}, { 'x-channel': 'sms', 'accept-language': 'zh-CN,zh' });
    expect(messages).toEqual([system(expect.stringMatching(/^sms zh-CN 0 今日八折\n/)), noted('Keep it short', 'hi')]);
    await ok(rt.reins.admin.delete('/environments/staging/context/events/sale'));
    expect((await rt.render('context', 'hi')).messages).toEqual([
      system(expect.not.stringContaining('八折')),
      user('hi'),
    ]);
    expect((await rt.reins.admin.put('/environments/staging/context/values/time', { value: 1 })).status).toBe(422);
  });

  test('past the budget the default is used, and the trace says so', async () => {
    for (const name of 'abcdefg') await push(`values/${name}`, { value: name === 'a' ? '长'.repeat(501) : name });
    const content = [...'abbcdefg'].map((name) => `{{ context.${name} }}`).join('');
    await rt.release('budget', { messages: [system(content)], context: { defaults: { a: '1', g: '2' } } });
    const reply = await rt.chat('budget', '长'.repeat(600));
    expect(rt.sent()).toEqual([system('1bbcdef2'), user('长'.repeat(600))]);
    expect(await reasonsOf(reply)).toEqual(['value_too_long', 'too_many_values']);
  });

  test('a user is looked up once, and a late answer leaves the defaults', async () => {
    const crm = await startMockProvider();
    crm.reply(({ data }) =>
      data.user === 'slow' ? { chunks: [], end: 'hang' } : { chunks: ['{"tier":"vip","id":"x"}'] },
    );
    await ok(rt.reins.admin.put('/webhooks/crm', { url: crm.url }));
    await rt.release('known', {
      messages: [system('{{ user.id }} {{ user.tier }} {{ user.feedback | map: "comment" }}')],
      context: { user: { lookup: 'crm', timeout: '1s', feedback: true, defaults: { tier: 'new' } } },
    });
    const requestId = (await rt.chat('context', 'hi', { user: 'bo' })).headers.get('x-request-id');
    await ok(rt.app.post('/v1/feedback', { requestId, rating: 1, comment: '太慢' }));
    for (const _ of [1, 2]) expect(await instruction('known', 'hi', { user: 'bo' })).toBe('bo vip 太慢');
    expect(crm.requests.length).toBe(1);
    expect(await instruction('known', 'hi', { user: 'slow' })).toBe('slow new ');
    await crm.close();
  });

  test('an upset customer gets the empathy phrase, but not twice running', async () => {
    await rt.release('kind', { empathy: '非常理解您的心情。' });
    const mentions = async (said) => JSON.stringify(await rt.render('kind', said)).includes('非常理解');
    expect([await mentions('太失望了'), await mentions('几点发货')]).toEqual([true, false]);
    const { messages } = await rt.render('kind', [user('气死了'), assistant('非常理解您的心情。'), user('太失望了')]);
    expect(messages.at(-1).content).toMatch(/upset.*your own/);
  });
});

describe('memory', () => {
  test('older turns become a marked summary, and the start of the prompt stays the same', async () => {
    await rt.release('memory', { memory: { tokens: 180, summary_model: 'main/notes' } });
    rt.mock.reply(({ model }) => (model === 'notes' ? 'NOTES' : 'OK'));
    const said = (index) => `${index}${'长'.repeat(40)}`;
    for (let index = 0; index < 4; index++) await rt.chat('memory', said(index), talk('long'));
    const next = async () => (await rt.render('memory', 'next', talk('long'))).messages;
    await expect.poll(next).toContainEqual(noted('generated.*NOTES', said(3)));
    const before = await next();
    expect(before.slice(2)).toEqual([assistant('OK'), user('next')]);
    expect(JSON.stringify(rt.mock.requests.find(({ model }) => model === 'notes'))).toContain(said(0));
    await rt.chat('memory', 'next', talk('long'));
    expect((await next()).slice(0, before.length)).toEqual(before);
  });

  test("the archive is searched, and only the user's own", async () => {
    await rt.release('archive', { memory: { archive: 1 } });
    await rt.chat('archive', '我的鞋码是四十二', { user: 'cy', reins: { conversation: 'old' } });
    const ask = (name) => rt.render('archive', '我的鞋码是多少', { user: name, reins: { conversation: 'new' } });
    expect((await ask('cy')).messages[1]).toEqual(noted('四十二', '我的鞋码是多少'));
    expect(JSON.stringify(await ask('di'))).not.toContain('四十二');
  });

  test('past 200 turns with no summary, the trace says that some are left out', async () => {
    await rt.release('endless', { memory: { summary: false } });
    await rt.chat('endless', 'first', talk('endless'));
    await Promise.all(Array.from({ length: 199 }, () => rt.chat('endless', 'more', talk('endless'))));
    expect([await reasonsOf(await rt.chat('endless', 'more', talk('endless'))), rt.sent()[1]]).toEqual([
      [],
      user('first'),
    ]);
    expect(await reasonsOf(await rt.chat('endless', 'last', talk('endless')))).toEqual(['older_messages_left_out']);
    expect([rt.sent().length, rt.sent()[1]]).toEqual([402, user('more')]);
  });
});

describe('a repeat', () => {
  const SAID = '七天之内都可以无理由退货，运费由我们承担';
  const JSON_SAID = JSON.stringify({ answer: SAID });
  const asking = (question, said = SAID) => [user('能退吗'), assistant(said), user(question)];
  beforeAll(() =>
    Promise.all(['count', 'retry', undefined].map((on_repeat) => rt.release(`repeat-${on_repeat}`, { on_repeat }))),
  );

  test('is asked for again by default, and counted before the guard', async () => {
    inOrder(`${SAID}哦`, '下午三点');
    const { text, turn } = await rt.chat('repeat-undefined', asking('几点发货'));
    expect([text, (await turn()).measures.repeat]).toEqual(['下午三点', { count: 0, total: 1, countBeforeGuards: 1 }]);
  });

  test.each([
    ['the prompt says so', 'count', asking('几点发货')],
    ['the question is the same', undefined, asking('能退吗')],
    ['it is JSON', undefined, asking('几点发货', JSON_SAID)],
    ['the model has stood by it', undefined, [...asking('几点发货'), assistant(SAID), user('发什么快递')]],
  ])('is only counted when %s', async (_, setting, said) => {
    inOrder(said[1].content, '下午三点');
    const { text, turn } = await rt.chat(`repeat-${setting}`, said);
    expect([text, (await turn()).measures.repeat.count]).toEqual([said[1].content, 1]);
  });

  test('is still better than an error, if asking again fails', async () => {
    inOrder(SAID, { status: 500 });
    expect((await rt.chat('repeat-undefined', asking('几点发货'))).text).toBe(SAID);
  });

  test('holds a stream back only if the prompt says so', async () => {
    inOrder(SAID, SAID, '下午三点');
    expect((await rt.stream('repeat-undefined', asking('几点发货'))).text).toBe(SAID);
    expect((await rt.stream('repeat-retry', asking('几点发货'))).text).toBe('下午三点');
  });
});

describe('JSON and arguments', () => {
  const safety_constraints = [{ type: 'prohibited_words', words: ['包治百病'] }];
  beforeAll(() => rt.release('strict', { style: { emoji_share: 0 }, safety_constraints, actions: [{ name: 'sms' }] }));

  test.each([
    ['{"a":"(","b":"好^_^)","n":12345678901234567890}', /^\{"a":"\(","b":"好\)?","n":12345678901234567890\}$/],
    ['["(","^_^)"]', /^\["\(","\)?"\]$/],
    ['{"a":"\\u5305\\u6cbb\\n百病\\ud83d\\ude00"}', /^\{"a":"\*\*\*"\}$/],
  ])('guards read each string of %s by itself', async (written, guarded) => {
    rt.mock.reply(written);
    for (const call of [rt.chat, rt.stream])
      expect((await call('strict', 'hi', { response_format: { type: 'json_object' } })).text).toMatch(guarded);
  });

  test.each(['sms', 'own'])('a call of %s with a prohibited word is asked for again', async (name) => {
    const call = (text) => ({ toolCalls: [{ name, arguments: `{"text":"${text}"}` }] });
    inOrder(call('\\u5305治 百病'), call('有帮助'));
    const { message } = await rt.chat('strict', 'hi', { tools: [{ type: 'function', function: { name: 'own' } }] });
    expect(message.tool_calls.map((made) => made.function)).toEqual([{ name, arguments: '{"text":"有帮助"}' }]);
    expect(rt.sent().at(-1).content).toContain('must not contain');
  });
});

test('knowledge is found by meaning, and by words alone while embeddings fail', async () => {
  const rows = [
    { input: '运费谁出', output: '商家承担' },
    { input: '发票', output: '可以开' },
  ];
  const vectorOf = (text, index) => ({ index, embedding: /运费|postage/.test(text) ? [1, 0] : [0, 1] });
  rt.mock.reply(({ input }) => (input ? { chunks: [JSON.stringify({ data: input.map(vectorOf) })] } : 'OK'));
  await saveCorpus(rt.reins.admin, 'meant', rows, 'knowledge');
  await rt.release('hybrid', { knowledge: { corpus: 'meant', top: 1, embeddings: 'main/embed' } });
  await expect
    .poll(() => rt.chat('hybrid', 'postage').then(sentText), { timeout: 20_000, interval: 200 })
    .toContain('商家承担');
  rt.mock.reply(({ input }) => (input ? { status: 500 } : 'OK'));
  expect([(await rt.chat('hybrid', '发票')).text, sentText()]).toEqual(['OK', expect.stringContaining('可以开')]);
});

describe('output contracts', () => {
  const needsPhone = (id, fields) => rt.release(id, { output_contract: { required_patterns: ['phone'], ...fields } });
  const GOOD = '请拨 400-123-4567';

  test('retry holds a stream back and gives the reason, at most twice, and then blocks', async () => {
    await needsPhone('retry');
    inOrder('打电话吧', GOOD);
    expect((await rt.stream('retry', '电话？')).pieces).toEqual([GOOD]);
    expect(rt.sent().at(-1)).toEqual(noted('phone', '电话？'));
    rt.mock.reply('打电话吧');
    const { status, error, turn } = await rt.chat('retry', '电话？');
    expect([status, error.code, rt.mock.requests.length]).toEqual([422, 'contract_failed', 5]);
    expect((await turn()).trace.replyBeforeGuards).toBe('打电话吧');
  });

  test('fallback tries the last good answer to the same request, a template, and the preset', async () => {
    const fallback = { last_good: true, template: '金额 {{ fields.sum }}', extract: { sum: 'money' }, reply: '请稍候' };
    await needsPhone('fallback', { on_failure: 'fallback', fallback });
    inOrder(GOOD, '不知道');
    const ask = async (...call) => (await rt.chat('fallback', ...call)).text;
    expect([await ask('电话？'), await ask('电话？'), await ask('退 30元')]).toEqual([GOOD, GOOD, '金额 30元']);
    expect(await ask('电话？', talk('preset'))).toBe('请稍候');
    await ask('再问', talk('preset'));
    expect(sentText()).not.toContain('请稍候');
  });

  test('alert sends the reply, and review gives it to a person instead', async () => {
    await needsPhone('alert', { on_failure: 'alert' });
    await needsPhone('review', { on_failure: 'review' });
    rt.mock.reply('没有电话');
    const alerted = await rt.chat('alert', '电话？');
    expect([alerted.text, await reasonsOf(alerted)]).toEqual(['没有电话', ['alert']]);
    await expect.poll(async () => (await ok(rt.reins.admin.get('/inbox'))).alerts).toBe(1);
    expect((await rt.stream('review', '电话？')).text).toContain('人工');
    const held = async (locale) =>
      (await ok(rt.reins.admin.get('/inbox/replies', { 'accept-language': locale }))).items;
    expect(await held('zh')).toMatchObject([{ reply: '没有电话', reason: '缺少电话号码' }]);
    expect(await held('en')).toMatchObject([{ reason: 'It lacks a phone number' }]);
  });

  test('a reply that was refused does not stay in the cache', async () => {
    const output_contract = { required_patterns: ['phone'], on_failure: 'block' };
    await rt.release('cached', { model: { use: 'main/mock', cache: true }, output_contract });
    inOrder('不知道', GOOD, '不知道');
    const ask = async () => (await rt.chat('cached', '电话？')).text;
    expect([await ask(), await ask(), await ask()]).toEqual([undefined, GOOD, GOOD]);
  });

  test('a held stream is still a stream upstream, whose half reply a fallback replaces', async () => {
    const model = { use: 'main/mock', fallback: ['main/spare'], retries: 0 };
    await rt.release('held', { model, output_contract: { banned_phrases: ['保证'] } });
    inOrder({ text: '一半', end: 'cut' }, { text: GOOD, reasoning: '不能说保证' });
    expect(await rt.stream('held', '电话？')).toMatchObject({ text: GOOD, reasoning: '不能说***' });
    expect(rt.mock.requests.map(({ stream }) => stream)).toEqual([true, true]);
  });

  test('JSON loses its fence, and a long reply is cut the same way in a stream', async () => {
    await rt.release('json', { output_contract: { schema: { type: 'object', required: ['a'] } } });
    rt.mock.reply('```json\n{"a":1}\n```');
    expect((await rt.stream('json', 'hi')).text).toBe('{"a":1}');
    await rt.release('short', { output_contract: { max_length: 10, truncate_on_overflow: true } });
    rt.mock.reply('第一句话在这里。第二句话就太长了。');
    for (const call of [rt.chat, rt.stream]) expect((await call('short', 'hi')).text).toBe('第一句话在这里。');
  });

  test('a judge sees the retrieved knowledge', async () => {
    await saveCorpus(rt.reins.admin, 'facts', [{ input: '退货期限', output: '七天' }], 'knowledge');
    await rt.release('judged', {
      knowledge: 'facts',
      output_contract: { judge: { model: 'main/judge', faithful: true } },
    });
    const verdict = (met) => JSON.stringify({ verdicts: [{ met, reason: '' }] });
    inOrder('三十天', verdict(false), '七天内', verdict(true));
    const { text, turn } = await rt.chat('judged', '退货期限多久');
    expect([text, modelsCalled()]).toEqual(['七天内', ['mock', 'judge', 'mock', 'judge']]);
    expect(JSON.parse(rt.sent()[1].content).knowledge).toEqual([{ topic: '退货期限', fact: '七天' }]);
    expect((await turn()).measures.contractFailure).toEqual({ count: 0, total: 1, countBeforeGuards: 1 });
  });
});
