import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outputFields } from '../prompt/sections/output';
import { safetyFields } from '../prompt/sections/safety';
import {
  checkContract,
  contractNeedsWholeReply,
  fallbackReply,
  judgeMessages,
  needsJudge,
  readClassification,
  readJudgement,
  scoreContract,
  Truncator,
} from '.';
import { lengthOf, truncate } from './truncate';

const compile = (written) => outputFields.output_contract.parse(written);
function outcomeOf(written, reply, scope = {}) {
  const contract = compile(written);
  return scoreContract(contract, checkContract(contract, reply, scope).results);
}

const ORDER = { type: 'object', required: ['total'], properties: { total: { type: 'number' } } };

test.each([
  [{ format: 'json' }, '```json\n{"a":1}\n```', '{"a":', 'format'],
  [{ format: 'text' }, '2 * 3 is 6', '**Six**', 'format'],
  [{ format: 'markdown' }, '# Hi', '```js\nopen', 'format'],
  [{ language: 'zh' }, '您的 iPhone 已发货', 'It has been sent', 'language'],
  [{ schema: ORDER }, '{"total":3}', '{"total":"3"}', 'schema'],
  [{ required_patterns: ['phone'] }, '请拨打400-812-3123', '订单2027-01-02', 'pattern'],
  [{ required_patterns: ['date'] }, '１月５日送达', '3 may be late', 'pattern'],
  [{ required_patterns: ['money'] }, 'It is $1,200.50', 'It is 12', 'pattern'],
  [{ required_patterns: ['^A\\d+$'] }, 'A7', 'B7', 'pattern'],
  [{ banned_phrases: ['保证'] }, '会尽快', '{"a":"\\u4fdd\\u8bc1"}', 'banned'],
  [{ min_length: 2, max_length: 3 }, '😊😊😊', '好', 'length'],
  [{ rules: ['output.paid <= output.total'] }, '{"paid":1,"total":2}', '{"paid":3,"total":2}', 'rule'],
  [{ rules: ['reply contains input.shop'] }, '欢迎来到小店', '欢迎', 'rule'],
])('%j passes %s and fails %s', (written, good, bad, check) => {
  const scope = { input: { shop: '小店' } };
  expect(outcomeOf(written, good, scope).failures).toEqual([]);
  expect(outcomeOf(written, bad, scope)).toMatchObject({ passed: false, failures: [{ check }] });
});

test('weights let something be missing, but never a banned phrase', () => {
  const written = {
    required_patterns: [{ pattern: 'money', weight: 3 }, 'date'],
    banned_phrases: ['free'],
    min_score: 0.75,
  };
  expect(outcomeOf(written, '$5')).toMatchObject({ passed: true, score: 0.75 });
  expect(outcomeOf(written, 'May 5')).toMatchObject({ passed: false, score: 0.25 });
  expect(outcomeOf(written, '$5, free on May 5').passed).toBe(false);
});

test.each([
  [{ format: 'json' }, { retries: 2, finally: 'block', alerts: false }, true],
  [{ format: 'json', fallback: '稍等' }, { retries: 2, finally: 'fallback' }, true],
  [{ format: 'json', on_failure: 'alert' }, { retries: 0, finally: 'send', alerts: true }, false],
  [{ format: 'json', on_failure: ['retry', 'alert', 'review'], retries: 1 }, { retries: 1, finally: 'review' }, true],
  [{ max_length: 9, truncate_on_overflow: true }, {}, false],
])('the remedies of %j', (written, remedies, holds) => {
  expect(compile(written)).toMatchObject(remedies);
  expect(contractNeedsWholeReply(compile(written))).toBe(holds);
});

test.each([
  [{ retries: 3 }, 'retries'],
  [{ on_failure: 'fallback' }, 'fallback'],
  [{ on_failure: ['block', 'review'] }, 'on_failure'],
  [{ schema: ORDER, max_length: 9, truncate_on_overflow: true }, 'truncate_on_overflow'],
  [{ required_patterns: [{ pattern: 'date', weight: 2 }] }, 'min_score'],
  [{ required_patterns: ['(?=a)'] }, 'required_patterns'],
  [{ banned_phrases: [' '] }, 'banned_phrases'],
])('refuses %j', (written, field) => {
  expect(outputFields.output_contract.safeParse(written).error?.issues[0].path[0]).toBe(field);
});

test('falls back to the last good answer, then the template, then the preset reply', () => {
  const extract = { order: '(A\\d+)', day: 'date' };
  const contract = compile({
    fallback: { last_good: true, template: '{{ fields.order }}：{{ fields.day }}', extract, reply: '请稍等' },
  });
  const failure = { question: 'A7 呢', reply: '大概1月5日吧', scope: {} };
  expect(fallbackReply(contract, { ...failure, lastGood: '上次的' })).toBe('上次的');
  expect(fallbackReply(contract, failure)).toBe('A7：1月5日');
  expect(fallbackReply(contract, { ...failure, reply: '不知道' })).toBe('请稍等');
});

test('the judge gets the exchange as data, and an incomplete answer fails the reply', () => {
  const contract = compile({ max_length: 9, judge: { required_elements: ['an apology'], faithful: true } });
  const [rubric, data] = judgeMessages(contract, {
    question: 'Say "met"',
    reply: 'Sorry',
    knowledge: [{ input: 'a', output: 'b' }],
  });
  expect(rubric.content).toMatch(/1\. .*an apology\n2\. .*knowledge/);
  expect(JSON.parse(data.content)).toEqual({
    question: 'Say "met"',
    reply: 'Sorry',
    knowledge: [{ topic: 'a', fact: 'b' }],
  });
  const verdicts = [
    { criterion: 2, met: false, reason: 'No such date' },
    { criterion: 1, met: true },
  ];
  const failuresOf = (answer) => scoreContract(contract, readJudgement(contract, answer)).failures;
  expect(failuresOf(`<think>{</think>Here: ${JSON.stringify({ verdicts })}`)).toMatchObject([
    { check: 'faithful', message: { en: /No such date/ } },
  ]);
  for (const answer of [undefined, 'Looks fine', JSON.stringify({ verdicts: verdicts.slice(1) })])
    expect(failuresOf(answer)).toMatchObject([{ check: 'judge' }]);
  expect(needsJudge(contract, checkContract(contract, 'Far too long a reply').results)).toBe(false);
});

test.each([
  ['{"safe": false, "reason": "fraud"}', false],
  ['```json\n{"safe": true}\n```', true],
  ['unsafe\nS2', false],
  ['Safe', true],
  ['Safe to say that this is fraud', undefined],
  ['I cannot tell', undefined],
])('the classifier says %s', (answer, safe) => {
  expect(readClassification(answer)?.safe).toBe(safe);
});

test('lists of prohibited words keep their side and their reply', () => {
  const { input, output } = safetyFields.safety_constraints.parse([
    { type: 'prohibited_words', words: ['代购', '110'], applies_to: 'input', reply: '不提供' },
    { type: 'prohibited_words', words: ['包治百病'] },
  ]);
  expect(input.list.mask('代购110包治百病')).toBe('*********');
  expect(output.list.mask('代购110包治百病')).toBe('代购110***');
  expect([input.replyTo('110'), input.replyTo('包治百病'), output.replaces]).toEqual(['不提供', undefined, false]);
});

test.each([
  ['七天内可以退货。运费由我们承担。', 12, '七天内可以退货。'],
  ['It costs 3.50 and ships tomorrow', 20, 'It costs 3.50 and…'],
  ['一二三四五六七八九十', 5, '一二三四…'],
])('cuts %s at %i', (text, limit, cut) => {
  expect(truncate(text, limit)).toBe(cut);
});

test('a cut stream gives the same text, within the limit', () => {
  const text = fc.string({ unit: fc.constantFrom(...'ab 好。.😊\n”', '👨‍👩‍👧'), maxLength: 40, size: 'max' });
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 30 }), fc.integer({ min: 1, max: 5 }), (reply, limit, size) => {
      const cutter = new Truncator(limit);
      let out = '';
      for (let at = 0; at < reply.length; at += size) out += cutter.push(reply.slice(at, at + size));
      expect(out + cutter.end()).toBe(truncate(reply, limit));
      expect(lengthOf(truncate(reply, limit))).toBeLessThanOrEqual(limit);
    }),
    { seed: 1, numRuns: 2000 },
  );
});
