import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compilePrompt } from '../prompt/compile';
import { casesOf } from '../sandbox/question';
import { recipesFor, variantOf } from './recipes';
import { marksOf } from './score';
import { splitCases } from './split';

const SOURCE = `id: shop # the front desk
model: { use: main/m }
messages: [{ role: system, content: 你是一家咖啡店的客服。 }]
examples: shop-examples
`;

test('100 recipes give 100 different prompts, which keep their comments', () => {
  const sources = recipesFor(compilePrompt(SOURCE).prompt, 100, false).map((recipe) =>
    variantOf(SOURCE, '更短', recipe),
  );
  expect(new Set(sources.map((source) => compilePrompt(source).fingerprint)).size).toBe(100);
  expect(sources.filter((source) => !source.includes('# the front desk'))).toEqual([]);
});

test('a goal is never read as a template', () => {
  const goal = '别说 {{ input.price }} 或 {% if';
  const { prompt } = compilePrompt(variantOf(SOURCE, goal, { rule: 'goal' }));
  expect(prompt.constraints[0].text.render({ input: { price: 9 } })).toBe(`每次回复都要做到：${goal}`);
});

test('no question both screens and scores, and at least as many are held back', () => {
  const question = fc.record({ text: fc.nat(150).map(String), topic: fc.constantFrom('a', 'b', 'c', undefined) });
  const property = fc.property(fc.array(question, { maxLength: 300, size: 'max' }), (cases) => {
    const { questions, screening } = splitCases(cases);
    expect(new Set(questions.map(({ text }) => text)).size).toBe(questions.length);
    expect(questions.length - screening).toBeGreaterThanOrEqual(screening);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test("a search compiles a case's schema once, however many variants answer it", () => {
  const { prompt } = compilePrompt(SOURCE);
  const { questions } = casesOf([{ _id: 'a', input: '营业时间？', output: '', schema: '{"type": "object"}' }], {});
  const schemas = new Map();
  const outcomeOf = (reply: string) =>
    marksOf(prompt, questions[0], { reply, actions: [], refused: [], measures: {} }, schemas).outcome;
  expect(outcomeOf('{}')).toBe('passed');
  const [compiled] = schemas.values();
  expect(outcomeOf('[]')).toBe('failed');
  expect(schemas.size).toBe(1);
  expect([...schemas.values()][0]).toBe(compiled);
});
