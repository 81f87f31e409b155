import { expect, test } from 'vitest';
import { layOut } from '@/lib/runtime/weave/layout';
import { showExamples, showKnowledge } from '@/lib/runtime/weave/shown-rows';
import { practice } from '.';

const shown = [
  showExamples([
    { input: '可以退货吗', output: '七天内可以退哦😊' },
    { input: 'When will my order ship?', output: 'Tomorrow!' },
  ]),
  showKnowledge([{ input: '退货的运费谁承担', output: '运费由本店承担。' }]),
].map((content) => ({ role: 'system', content }));
const tools = [
  { name: 'send_quote', description: '客户索要报价单时发送。Send our price list.' },
  { name: 'find_order', description: 'Track a parcel.', parameters: { required: ['id'] } },
].map((tool) => ({ type: 'function', function: tool }));

const ask = (content, more = {}) =>
  practice.complete({
    model: 'nearest',
    messages: layOut([], [...shown, { role: 'user', content }]),
    parameters: { tools },
    timeout: 1000,
    ...more,
  });

test.each([
  ['这个能退货吗', '七天内可以退哦😊'],
  ['退货运费谁出', '运费由本店承担。'],
  ['when does the order ship', 'Tomorrow!'],
  ['今天天气', expect.stringContaining('练习模型')],
  ['Tell a joke', expect.stringContaining('practice model')],
])('answers %s from what it was shown', async (question, text) => {
  expect((await ask(question)).text).toEqual(text);
});

test('streams in small frames', async () => {
  const deltas = [];
  await ask('可以退货吗', { onDelta: ({ text }) => deltas.push(text) });
  expect(deltas).toEqual(['七天', '内可', '以退', '哦', '😊']);
});

test.each([
  ['给我来一份报价单', ['send_quote{}']],
  ['Could you send me the price list?', ['send_quote{}']],
  ['Please track parcel A1001', ['find_order{"id":"A1001"}']],
  ['您发报价单过来我帮您看看', []],
  ['请不要再发报价单了', []],
  ['Please send yours over and I will look at the price list', []],
  ['帮我退货', []],
])('asks for an action only when the customer does: %s', async (question, expected) => {
  expect((await ask(question)).toolCalls.map((call) => call.function.name + call.function.arguments)).toEqual(expected);
});
