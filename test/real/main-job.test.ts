// One prompt with everything, from its sandbox to a rollback. Each test goes on from the one before.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt } from '../support/ship.mjs';
import { customersOf } from './customers.mjs';
import { serveChat, serveEmbeddings } from './llama.mjs';
import { startRecorder } from './recorder.mjs';
import { review } from './release.mjs';
import { EXAMPLES, FORCE_CALL, INTENT_SCHEMA, INTENTS, REFUND, shopPrompt, startShop } from './shop.mjs';

const CASES = [
  { input: 'When will my parcel arrive?', schema: JSON.stringify(INTENT_SCHEMA) },
  { input: '你们几点开门？', schema: JSON.stringify(INTENT_SCHEMA) },
];
const SORTED = EXAMPLES.map(({ input }, at) => ({ input, output: JSON.stringify({ intent: INTENTS[at] }) }));
const EDITED = 'When will my parcel arrive in Leeds?';
/** With no tool to call, the schema holds the first try, which spares the tiny model a second. */
const AT_ONCE = { tool_choice: 'none' };
const PASSED = { candidate: { passed: CASES.length, couldNotRun: 0 }, modelFaults: [], flags: [] };
const prompt = shopPrompt('shop', 'local/smollm2', {
  examples: { corpus: 'intents', top: 1 },
  knowledge: { corpus: 'knowledge', top: 1, embeddings: 'meaning/minilm' },
  cases: 'cases',
  actions: [REFUND],
  output_contract: { schema: INTENT_SCHEMA },
  memory: { tokens: 120 },
});
prompt.model.max_tokens = FORCE_CALL.max_tokens;

let shop;
let servers;
let recorder;
let team;
let customer;
let live;
let canary;

beforeAll(async () => {
  [shop, ...servers] = await Promise.all([startShop(), serveChat({ template: 'qwen2_5' }), serveEmbeddings()]);
  recorder = await startRecorder(servers[0]);
  await shop.addProvider('local', `${recorder.url}/v1`, 'llamacpp');
  await shop.addProvider('meaning', `${servers[1].url}/v1`);
  team = { business: await shop.reins.as('business'), engineer: await shop.reins.as('engineer') };
  customer = await customersOf(shop.reins, 'production');
  await saveCorpus(team.business, 'intents', SORTED);
  await saveCorpus(team.business, 'cases', CASES, 'cases');
  await savePrompt(team.business, prompt);
});
afterAll(() => Promise.all([shop, recorder, ...servers].map((part) => part.stop())));

const lastSent = (text) =>
  JSON.stringify(recorder.calls.findLast(({ body }) => JSON.stringify(body.messages.at(-1)).includes(text)).body);

function expectContractMet({ text, finishes }) {
  expect(INTENTS).toContain(JSON.parse(text).intent);
  expect(finishes).toEqual(['stop']);
}

test('the sandbox runs the cases, and two signatures put the prompt live', async () => {
  const { sandbox, release } = await review(team, 'shop');
  expect(sandbox).toMatchObject(PASSED);
  expect(release.state).toBe('live');
  live = release;
});

test.each([false, true])('a reply meets the JSON contract (streamed: %s)', async (stream) => {
  expectContractMet(await customer('shop', `json-${stream}`)('When will my parcel arrive?', { stream }));
  // A grammar would keep the model from its tools, so the server is given the schema only once it has chosen to reply.
  const [first, second] = recorder.calls.slice(-2).map(({ body }) => body);
  expect(first.messages[0].content).toContain(JSON.stringify(INTENTS));
  expect(first.response_format).toBeUndefined();
  expect(second.response_format.json_schema.schema).toEqual(INTENT_SCHEMA);
  expect(second.messages.at(-1).content).toContain(SORTED[0].output);
});

test('a question in Chinese brings the English row that means the same', async () => {
  let asked = 0;
  // Rows are embedded in the background, and a busy machine may be late with the question's embedding.
  async function sent() {
    await customer('shop', `meaning-${asked++}`)('你们的营业时间是几点？', AT_ONCE);
    return lastSent('营业时间');
  }
  await expect.poll(sent, { timeout: 120_000 }).toContain('We are open from nine to six.');
});

test.each([false, true])('an action runs once, and the model is given its result (streamed: %s)', async (stream) => {
  const user = `refund-${stream}`;
  expectContractMet(await customer('shop', user)('Refund order A100.', { stream, ...FORCE_CALL }));
  expect(shop.refundsOf(user)).toEqual([{ order: 'A100' }]);
  expect(lastSent('R-7781')).toContain('"role":"tool"');
});

test('a long conversation goes on from its summary', async () => {
  const say = customer('shop', 'long');
  const first = 'Hello, I bought a green kettle from you last winter, and I have some questions about it.';
  await say(first, AT_ONCE);
  for (let turn = 1; turn <= 4; turn++) {
    const text = `Question ${turn}: the lid rattles when the water boils, so is there a warranty for that?`;
    expectContractMet(await say(text, { ...AT_ONCE, stream: turn % 2 === 0 }));
  }
  await expect.poll(() => shop.summaryOf('long'), { timeout: 120_000 }).toBeTruthy();
  const summaries = [await shop.summaryOf('long')];
  expectContractMet(await say('Thank you.', AT_ONCE));
  summaries.push(await shop.summaryOf('long'));

  const { messages } = JSON.parse(lastSent('Thank you.'));
  expect(messages).not.toContainEqual({ role: 'user', content: first });
  // A later summary may have been written meanwhile.
  expect(summaries.filter((summary) => lastSent('Thank you.').includes(summary))).not.toEqual([]);
});

test('a canary serves the edited example to its share of customers', async () => {
  await saveCorpus(team.business, 'intents', SORTED.with(0, { ...SORTED[0], input: EDITED }));
  const { sandbox, release } = await review(team, 'shop', { sample: 1, judge: false });
  expect(sandbox).toMatchObject(PASSED);
  canary = release;
  expect(canary.state).toBe('canary');
  await ok(team.engineer.post(`/releases/${canary.id}/percent`, { percent: 50 }));

  const served = new Map();
  for (let n = 0; served.size < 2 && n < 30; n++) {
    const reply = await customer('shop', `canary-${n}`)(EXAMPLES[0].input, { ...AT_ONCE, stream: n % 2 === 0 });
    expectContractMet(reply);
    expect(lastSent(EXAMPLES[0].input).includes(EDITED)).toBe(reply.arm === 'canary');
    served.set(reply.arm, { bundle: reply.bundle, user: `canary-${n}` });
  }
  expect([served.get('live').bundle, served.get('canary').bundle]).toEqual([live.bundle, canary.bundle]);
  canary.user = served.get('canary').user;
});

test('a rollback returns that customer to live in mid-conversation', async () => {
  await ok(team.business.post(`/releases/${canary.id}/rollback`));
  const reply = await customer('shop', canary.user)('So when will my parcel arrive?', { ...AT_ONCE, stream: true });
  expectContractMet(reply);
  expect(reply).toMatchObject({ arm: 'live', bundle: live.bundle });
  expect(lastSent('So when will')).not.toContain(EDITED);
});

test('the server refused no request, and no turn failed', async () => {
  expect(recorder.calls.filter(({ status }) => status >= 400)).toEqual([]);
  const { items } = await ok(shop.reins.admin.get('/ratios?prompt=shop&environment=production'));
  expect(items.map(({ ratios }) => ratios.error.count)).toEqual([0, 0]);
});
