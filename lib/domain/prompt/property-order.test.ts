import canonicalize from 'canonicalize';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compileDocument, compilePrompt, unorderedFingerprint, versionAfter } from './compile';
import { diffPrompts } from './diff';
import { editSource, readDocument } from './edit';
import { splitOrder } from './property-order';

const file = (more, model = '') =>
  `id: a\nmessages: [{ role: system, content: Hi }]\nmodel: { use: p/m${model} }\n${more}`;
const object = (names) => `{"properties":{${names.map((name) => `${JSON.stringify(name)}:{}`)}}}`;
const contract = (schema) => file(`output_contract: { schema: ${schema} }`);
const sentSchema = ({ prompt }) => JSON.stringify(prompt.output_contract.schema.json);
/** As from a store that keeps no order of keys. */
const stored = ({ document }) => compileDocument(JSON.parse(canonicalize(document)));

const PLACES = [
  [contract, ({ output_contract }) => output_contract.schema.json],
  [
    (schema) => file(`actions: [{ name: a }, { name: b, parameters: ${schema} }]`),
    ({ actions }) => actions[1].parameters.json,
  ],
  [
    (schema) => file(`actions: [{ name: a, parameters: [{ name: x, items: ${schema} }] }]`),
    ({ actions }) => actions[0].parameters.json,
  ],
  [
    (schema) => file('', `, parameters: { response_format: { json_schema: { schema: ${schema} } } }`),
    ({ model }) => model.parameters,
  ],
  [
    (schema) =>
      file('', `, table: [{ when: "true", parameters: { tools: [{ function: { parameters: ${schema} } }] } }]`),
    ({ model }) => model.table[0].parameters,
  ],
];
const NESTINGS = [
  (schema) => `{"items":${schema}}`,
  (schema) => `{"anyOf":[{},${schema}]}`,
  (schema) => `{"$defs":{"default":${schema}}}`,
  (schema) => `{"properties":{"properties":${schema}}}`,
  (schema) => `{"properties":{"z":{},"a/~b":${schema}}}`,
];

test('the order that was written is served from storage, names its version, and shows in the diff', () => {
  const name = fc.constantFrom(
    'reasoning',
    'label',
    'properties',
    'enum',
    '理由',
    'a/b',
    '2',
    '10',
    '007',
    'constructor',
  );
  const orders = fc
    .uniqueArray(name, { minLength: 2, maxLength: 5 })
    .chain((names) => fc.tuple(fc.constant(names), fc.shuffledSubarray(names, { minLength: names.length })));
  const nestings = fc.array(fc.constantFrom(...NESTINGS), { maxLength: 3 });
  const property = fc.property(fc.constantFrom(...PLACES), nestings, orders, ([write, read], around, both) => {
    const [one, other] = both.map((names) => {
      const schema = around.reduce((inner, nest) => nest(inner), object(names));
      const written = compilePrompt(write(schema));
      const version = stored(written);
      expect(version.fingerprint).toBe(written.fingerprint);
      for (const { prompt } of [written, version]) expect(JSON.stringify(read(prompt))).toContain(schema);
      expect(JSON.stringify(read(version.prompt))).not.toContain('order');
      return version;
    });
    const isSame = both[0].join() === both[1].join();
    expect(one.fingerprint === other.fingerprint).toBe(isSame);
    expect(diffPrompts(one.document, other.document).map(({ kind }) => kind)).toEqual(isSame ? [] : ['reordered']);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test.each([
  ['the input schema', (schema) => file(`input_schema: ${schema}`)],
  ['a default value', (schema) => contract(`{ default: ${schema} }`)],
  ['definitions', (schema) => contract(schema.replace('properties', '$defs'))],
  [
    'a property named "properties"',
    (schema) => contract(`{ properties: ${schema.replace('"b"', 'items').replace('"a"', 'not')} }`),
  ],
  [
    'parameters that are no schema',
    (schema) => file('', `, parameters: { metadata: ${schema.replaceAll('{}', 'x')} }`),
  ],
])('the order of keys in %s is no content', (_, write) => {
  const [one, other] = [
    ['b', 'a'],
    ['a', 'b'],
  ].map((names) => compilePrompt(write(object(names))));
  expect(one.fingerprint).toBe(other.fingerprint);
  expect(diffPrompts(one.document, other.document)).toEqual([]);
});

test('a version stored without an order is served as it always was', () => {
  for (const [schema, sent] of [
    [object(['reasoning', 'label', '10', '2']), object(['2', '10', 'label', 'reasoning'])],
    ['[reasoning, label, "1"]', object(['1', 'reasoning', 'label']).slice(1)],
  ]) {
    const now = compilePrompt(contract(schema));
    const old = compileDocument(splitOrder(now.document).content);
    expect(old.fingerprint).toBe(unorderedFingerprint(now));
    expect(sentSchema(old)).toContain(sent);
    expect(diffPrompts(old.document, now.document)).toMatchObject([{ kind: 'reordered' }]);
  }
});

test('a list of fields, merge keys and "required: true" follow the written order', () => {
  expect(sentSchema(stored(compilePrompt(contract('[reasoning, 2, 1]'))))).toContain('"reasoning":{},"2":{},"1":{}');
  const merged = '{ $defs: { x: { properties: &x { z: {}, y: {} } } }, properties: { why: {}, <<: *x, a: {} } }';
  expect(sentSchema(compilePrompt(contract(merged)))).toContain('"why":{},"z":{},"y":{},"a":{}');
  const required = '{ properties: { why: { required: true }, label: { required: true } } }';
  expect(sentSchema(compilePrompt(contract(required)))).toContain('"required":["why","label"]');
});

test('a reordering is told in words, and the form keeps the order', () => {
  const source = file(`actions: [{ name: file, parameters: ${object(['reasoning', 'label', '1'])} }]`);
  const moved = editSource(source, { path: ['actions', 0, 'parameters', 'properties', 'label'], moveTo: 0 });
  expect(diffPrompts(readDocument(source), readDocument(moved)).map(({ message }) => message)).toEqual([
    {
      en: 'Action "file" · parameters reordered: reasoning, label, 1 → label, reasoning, 1',
      zh: '动作“file” · 参数：调整了顺序 reasoning、label、1 → label、reasoning、1',
    },
  ]);
  const renamed = editSource(source, {
    path: ['actions', 0, 'parameters', 'properties', 'reasoning'],
    renameTo: 'why',
  });
  expect(JSON.stringify(compilePrompt(renamed).prompt.actions[0].parameters.json)).toBe(object(['why', 'label', '1']));
});

test('a text keeps the version of an earlier one only if it says the same', () => {
  const source = contract(object(['c', 'b', 'a']));
  const earlier = { source, fingerprint: unorderedFingerprint(compilePrompt(source)) };
  expect(versionAfter(earlier, compilePrompt(`# note\n${source}`)).fingerprint).toBe(earlier.fingerprint);
  const moved = compilePrompt(contract(object(['b', 'c', 'a'])));
  expect(versionAfter(earlier, moved)).toBe(moved);
});

test('a file cannot state an order of its own', () => {
  expect(() => compilePrompt(file('property_order: {}'))).toThrow(/property_order/);
});
