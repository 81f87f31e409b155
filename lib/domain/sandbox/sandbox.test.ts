import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changeOf, checkAnswer } from './checks';
import { driftOf } from './drift';
import { readGrade } from './grade';
import { casesOf } from './question';
import { detectionPower, meanInterval, shareChangeInterval, smallestDetectableShare } from './uncertainty';

const caseOf = (cells, schema = {}) => casesOf([{ _id: '1', input: 'q', output: '', ...cells }], schema).questions[0];

test.each([
  [{ output: '七天内可退货' }, '亲，七天内可退货哦', 'passed'],
  [{ output: '七天内可退货' }, '不清楚', 'failed'],
  [{ output: '七天内可退货', 包含: '7' }, '您有 ７ 天时间', 'passed'],
  [{ exact: 'Yes' }, 'Yes.', 'failed'],
  [{ 'Not contains': 'cure\nguarantee' }, 'We GUARANTEE it', 'failed'],
  [{ regex: '^\\d+ 元$' }, '99 元', 'passed'],
  [{ json_schema: '{"type":"object","required":["a"]}' }, '```json\n{"a":1}\n```', 'passed'],
  [{ schema: '{"type":"object","required":["a"]}' }, '{}', 'failed'],
  [{ schema: 'object' }, '{}', 'unchecked'],
  [{ cel: 'json.total > 2 && size(actions) == 0' }, '{"total":3}', 'passed'],
  [{ cel: 'json.total > 2' }, 'three', 'failed'],
  [{ cel: 'reply ==' }, 'x', 'unchecked'],
  [{ output: 'Seven days to return', similarity: '95%' }, 'Seven days to return it, dear', 'failed'],
  [{ output: 'x', similarity: 'high' }, 'x', 'unchecked'],
  [{ 禁止: '表情、个人信息' }, '请打 13812345678', 'failed'],
  [{ forbid: 'emoji' }, 'Fine', 'passed'],
  [{ forbid: 'rudeness' }, 'Fine', 'unchecked'],
  [{ reply_language: '中文' }, 'We are open all day', 'failed'],
  [{ action: 'none' }, 'Fine', 'passed'],
  [{ action: 'refund' }, 'Fine', 'failed'],
  [{ rubric: 'It is kind' }, 'Fine', 'unchecked'],
  [{ constructor: 'x', note: 'y', contains: 'Fine' }, 'Fine', 'passed'],
  [{ contians: 'Fine' }, 'Fine', 'unchecked'],
  [{ 应该有: 'Fine' }, 'Fine', 'unchecked'],
  [{ output: 'Fine', not_contain: 'Fine' }, 'Fine', 'unchecked'],
  [{ output: 'Fine', contact: 'Mei', context: 'x', source: 'y', 备注: 'z' }, 'Fine', 'passed'],
  [{ output: 'Fine', history: '[{"role":"tool","content":"42"}]' }, 'Fine', 'unchecked'],
  [{ output: 'Fine', history: 'user: hello' }, 'Fine', 'unchecked'],
  [{ output: 'Fine', History: '[{"role":"user","content":"Hi"}]' }, 'Fine', 'unchecked'],
])('a case with %j, answered %j, is %s', (cells, reply, outcome) => {
  expect(checkAnswer(caseOf(cells), { reply, actions: [], refused: [], measures: {} }).outcome).toBe(outcome);
});

test('cells become the values that a caller would send', () => {
  const cells = { 'input.order': '6120270102000314159', 'input.code': '12', 'input.price': '19.90', 'facts.vip': '是' };
  expect(caseOf(cells, { properties: { code: { type: 'string' }, price: { type: 'number' } } })).toMatchObject({
    input: { order: '6120270102000314159', code: '12', price: 19.9 },
    facts: { vip: true },
  });
});

test("live's outage is no gain, and the candidate's is a loss", () => {
  expect(changeOf('could_not_run', 'passed')).toBe('same');
  expect(changeOf('passed', 'could_not_run')).toBe('worse');
});

test('what 100 cases can detect', () => {
  expect([0.1, 0.06, 0.02].map((share) => Math.round(100 * detectionPower(100, share)))).toEqual([98, 72, 5]);
  expect([4, 100].map(smallestDetectableShare)).toEqual([null, 0.07]);
});

test('intervals match a table, and are never empty for a share', () => {
  expect(meanInterval([1, 2, 3, 4, 5]).high).toBeCloseTo(4.963, 2);
  const changes = fc.array(fc.constantFrom(-1, 0, 1), { minLength: 1, maxLength: 200 });
  const holds = (values) => shareChangeInterval(values).low < shareChangeInterval(values).high;
  fc.assert(fc.property(changes, holds), { seed: 1 });
});

test('drift and grades are not measured where they cannot be', () => {
  expect([driftOf('七天可退', ['无关', '七天可退。']), driftOf('七天可退', [''])]).toEqual([0, undefined]);
  expect(readGrade('Looks good to me')).toBeUndefined();
});
