import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { EXAMPLE_PROMPT } from '../../../test/support/example-prompt.mjs';
import vectors from '../../../test/vectors/prompt-fingerprints.json';
import { fingerprint } from '../fingerprint';
import { Problem } from '../problem';
import { compilePrompt } from './compile';

const HEAD = 'id: a\nmodel:\n  use: p/m\n';
const VALID = `${HEAD}messages:\n  - role: system\n    content: Hello\n`;
const withContent = (content) => VALID.replace('Hello\n', content);

function faultsOf(source) {
  try {
    compilePrompt(source);
    return [];
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return error.details.errors;
  }
}

const bomb = Array.from({ length: 9 }, (_, i) => `k${i + 1}: &k${i + 1} [${Array(9).fill(`*k${i}`)}]`).join('\n');

test.each([
  ['a misspelt key', `${VALID}exmaples: x\n`, 7, 1, 'Did you mean "examples"?'],
  ['a misspelt inner key', VALID.replace('  use', '  temprature: 1\n  use'), 3, 3, 'Did you mean "temperature"?'],
  ['a key in the wrong place', `${VALID}temperature: 1\n`, 7, 1, 'belongs under "model"'],
  ['a missing section', HEAD, 1, 1, 'messages is required'],
  ['a missing field', `${HEAD}messages:\n  - role: system\n`, 5, 5, 'messages[0].content is required'],
  ['a value out of range', VALID.replace('  use', '  temperature: 3\n  use'), 3, 16, 'must be at most 2'],
  ['a bad duration', VALID.replace('  use', '  timeout: soon\n  use'), 3, 12, '"15s"'],
  ['a model without its provider', VALID.replace('p/m', 'm'), 3, 8, 'practice/nearest'],
  ['a wrong role', VALID.replace('system', 'bot'), 5, 11, 'one of: system, user, assistant'],
  [
    'an unknown filter',
    withContent('|  # note\n      one\n\n      二 {{ input.a | shout }}\n'),
    9,
    9,
    'no filter "shout"',
  ],
  ['an open tag in folded text', withContent('>\n      one\n      {% if a %}\n'), 8, 7, '{% endif %}'],
  ['an open output in quotes', withContent('"say \\"hi\\" {{ a"\n'), 6, 26, 'no closing "}}"'],
  ['an unquoted template', withContent('{{ input.a }}\n'), 6, 14, 'needs quotes'],
  [
    'a bad condition',
    `${VALID}routing_rules:\n  - target: b\n    condition: |\n      input.a == 1 &&\n      input.b.has2(1)\n`,
    11,
    15,
    'no function',
  ],
  ['a rule with no target', `${VALID}routing_rules:\n  - condition: "true"\n`, 8, 5, '"target"'],
  ['an open bracket', `${VALID}tags: [lookup\n`, 7, 7, 'no closing ]'],
  ['a tab', `${HEAD}\tretries: 1\n`, 4, 1, 'not tabs'],
  ['a repeated key', `${VALID}id: b\n`, 7, 1, 'set twice'],
  ['two documents', `${VALID}---\n${VALID}`, 7, 1, 'one prompt'],
  ['a NUL', withContent('"a\\0"\n'), 6, 14, 'NUL'],
  ['plain words', 'hello', 1, 1, 'set of keys'],
  ['an alias bomb', `k0: &k0 x\n${bomb}`, 4, 10, 'aliases at most'],
  ['an alias of itself', 'a: &a [*a]', 1, 8, 'nests at most'],
  ['deep nesting', `a: ${'['.repeat(200_000)}`, 1, expect.any(Number), 'nests at most'],
  ['a huge file', `${VALID}#${'x'.repeat(500_000)}`, 1, 1, 'at most 500000 characters'],
])('%s', (_, source, line, column, sentence) => {
  const message = { en: expect.stringContaining(sentence), zh: expect.stringMatching(/\p{Script=Han}/u) };
  expect(faultsOf(source)[0]).toMatchObject({ line, column, message });
  expect(faultsOf(source.replaceAll('\n', '\r\n'))[0]).toMatchObject({ line, column });
});

test('what looks like a number stays as typed where text is expected', () => {
  const { prompt } = compilePrompt(
    `${VALID.replace('id: a', 'id: 007')}version: 2.10\ntags: [2024, true]\nrouting_rules:\n`,
  );
  expect(prompt).toMatchObject({ id: '007', version: '2.10', tags: ['2024', 'true'], routing_rules: [] });
});

test('a long number is text in a list of choices, and a number as a bound', () => {
  const { prompt } = compilePrompt(
    `${VALID}input_schema:\n  - { name: a, enum: [6120270102000314159] }\n  - { name: b, maximum: 9223372036854775807 }\n`,
  );
  expect(prompt.input_schema.check({ a: '6120270102000314159', b: 1 })).toEqual([]);
});

test('anchors and merge keys work', () => {
  const { prompt } = compilePrompt(
    `${HEAD}messages:\n  - &m { role: system, content: x }\n  - { <<: *m, role: user }\n`,
  );
  expect(prompt.messages.map(({ role, content }) => [role, content.source])).toEqual([
    ['system', 'x'],
    ['user', 'x'],
  ]);
});

test.each(vectors)('fingerprint vector: $name', (vector) => {
  expect(fingerprint(vector.kind, JSON.parse(vector.canonical))).toBe(vector.fingerprint);
  if (vector.source) expect(compilePrompt(vector.source).fingerprint).toBe(vector.fingerprint);
});

test('layout never changes a fingerprint, and content always does', () => {
  const layout = fc.record({
    sortMapEntries: fc.boolean(),
    indent: fc.integer({ min: 2, max: 6 }),
    collectionStyle: fc.constantFrom('block', 'flow'),
  });
  const file = (content) => ({ model: { use: 'p/m', retries: 1 }, messages: [{ role: 'system', content }], id: 'a' });
  const property = fc.property(fc.stringMatching(/^[a-z 你好\n:#'"]*$/), layout, (content, options) => {
    const { fingerprint } = compilePrompt(JSON.stringify(file(content)));
    expect(
      compilePrompt(`\uFEFF# note\n${stringify(file(content), options)}`.replaceAll('\n', '\r\n')).fingerprint,
    ).toBe(fingerprint);
    expect(compilePrompt(JSON.stringify(file(`${content} `))).fingerprint).not.toBe(fingerprint);
  });
  fc.assert(property, { seed: 1 });
});

test('any damage to a file gives a placed fault or a prompt, never a crash', () => {
  const junk = fc.constantFrom(
    ...'[]{}:-&*!|>"\'#%@`?,\n\t',
    '{{',
    '{%',
    ': ',
    '<<: ',
    '!!set ',
    '__proto__: ',
    '\n  ',
  );
  const property = fc.property(fc.array(fc.tuple(fc.nat(EXAMPLE_PROMPT.length), junk), { maxLength: 4 }), (edits) => {
    const source = edits.reduce((text, [at, piece]) => text.slice(0, at) + piece + text.slice(at), EXAMPLE_PROMPT);
    return faultsOf(source).every(({ line, column }) => line >= 1 && column >= 1);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test('a prohibited word that looks like a number is the text that was typed', () => {
  const { prompt } = compilePrompt(`
    id: a
    model: { use: p/m }
    messages: [{ role: system, content: Hi }]
    safety_constraints: [{ type: prohibited_words, words: [007, 1.10, 110] }]
    output_contract: { banned_phrases: [0571] }`);
  expect(prompt.safety_constraints.output.list.words).toEqual(['007', '1.10', '110']);
  expect(prompt.output_contract.banned.words).toEqual(['0571']);
});
