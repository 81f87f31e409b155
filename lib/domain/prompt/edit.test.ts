import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXAMPLE_PROMPT } from '../../../test/support/example-prompt.mjs';
import { editDraft, editSource, readDocument } from './edit';

const comments = (source) => source.match(/# .*/g);

test('an edit rewrites its own line and no other', () => {
  const edited = editSource(EXAMPLE_PROMPT, { path: ['model', 'temperature'], value: 0.7 });
  expect(edited).toBe(EXAMPLE_PROMPT.replace('temperature: 0.3', 'temperature: 0.7'));
});

test('any text typed into a field comes back exactly, with every comment and every other field', () => {
  const text = fc
    .array(fc.constantFrom(...' \n\t:-"\'{}[],|>\\你a1', '{{ x }}', 'true', '007', ' #x'), { maxLength: 8 })
    .map((parts) => parts.join(''));
  const path = fc.constantFrom(
    ['messages', 0, 'content'],
    ['name'],
    ['version'],
    ['tags', 1],
    ['examples', 'corpus'],
    ['actions', 0, 'description'],
  );
  const property = fc.property(fc.array(fc.tuple(path, text), { minLength: 1, maxLength: 3 }), (edits) => {
    const expected = readDocument(EXAMPLE_PROMPT);
    let source = EXAMPLE_PROMPT;
    for (const [path, value] of edits) {
      path.slice(0, -1).reduce((inner, step) => inner[step], expected)[path.at(-1)] = value;
      source = editSource(source, { path, value });
    }
    expect(readDocument(source)).toEqual(expected);
    expect(comments(source)).toEqual(expect.arrayContaining(comments(EXAMPLE_PROMPT)));
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

const inForm = (source, ...edits) =>
  edits.reduce((draft, edit) => JSON.parse(JSON.stringify(editDraft(draft, edit))), { source }).source;

const COMMENTED = `id: a
# shown to staff
name: Shop # short
model:
  # the cheap one
  use: p/m # agreed with finance
  # slow at night
  timeout: 15s # not less
messages: # in order
  # the persona
  - role: system # first
    content: one # legal wrote this
  # the policy
  - role: system
    # do not shorten
    content: two
  # the sign-off
  - role: user
    content: three # last
tags:
  # ours
  - x # ex
  - y # why
`;

test.each([
  [['name'], 'Shop'],
  [['model', 'use'], 'p/m'],
  [['model', 'timeout'], '15s'],
  [['messages', 0, 'content'], 'one'],
  [['messages', 1, 'content'], 'two'],
])('%j, emptied and filled in again after another edit, keeps its place and its comments', (path, value) => {
  const edited = inForm(COMMENTED, { path }, { path: ['id'], value: 'b' }, { path, value: '1' }, { path, value });
  expect(edited).toBe(COMMENTED.replace('id: a', 'id: b'));
});

test('messages take their comments along, in any order of moves, removals and emptied fields', () => {
  const blocks = COMMENTED.slice(COMMENTED.indexOf('  # the persona'), COMMENTED.indexOf('tags:')).split(
    /(?=^ {2}# the)/m,
  );
  const step = fc.tuple(fc.constantFrom('move', 'move', 'empty', 'remove'), fc.nat(2), fc.nat(2));
  const property = fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
    const order = [0, 1, 2];
    const edits = steps.map(([kind, first, second]) => {
      const [from, to] = [first % order.length, second % order.length];
      if (kind === 'empty') return { path: ['messages', from, 'content'] };
      const moved = order.splice(from, 1);
      if (kind === 'remove' && order.length) return { path: ['messages', from] };
      order.splice(to, 0, ...moved);
      return { path: ['messages', from], moveTo: to };
    });
    const refills = order.map((was, at) => ({
      path: ['messages', at, 'content'],
      value: ['one', 'two', 'three'][was],
    }));
    const expected = COMMENTED.replace(blocks.join(''), order.map((was) => blocks[was]).join(''));
    expect(inForm(COMMENTED, ...edits, ...refills)).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test('a removed key takes its comment along, and a list that is set whole keeps those of its items', () => {
  expect(editSource(COMMENTED, { path: ['model', 'use'] })).not.toContain('the cheap one');
  expect(editSource(COMMENTED, { path: ['tags'], value: ['y', 'x'] })).toContain('  - y # why\n  # ours\n  - x # ex\n');
});

test('numbers stay as typed, and so does a layout of four spaces', () => {
  const source = 'id: 007\nversion: 2.10\nmodel:\n    use: p/m\nx: [6120270102000314159]\n';
  expect(editSource(source, { path: ['model', 'retries'], value: 1 })).toBe(
    source.replace('p/m\n', 'p/m\n    retries: 1\n'),
  );
});

test('adds, moves and removes', () => {
  const source = editSource(
    'id: a\nlist:\n',
    { path: ['list', 0, 'k'], value: 1 },
    { path: ['list', 1], value: { k: 2 } },
    { path: ['list', 1], moveTo: 0 },
    { path: ['id'] },
    { path: ['no', 'such'] },
  );
  expect(readDocument(source)).toEqual({ list: [{ k: 2 }, { k: 1 }] });
});

test.each([
  [
    { path: ['a', 'k'], value: 2 },
    { a: { k: 2 }, b: { k: 1 } },
  ],
  [
    { path: ['b', 'k'], value: 2 },
    { a: { k: 1 }, b: { k: 2 } },
  ],
  [{ path: ['a'] }, { b: { k: 1 } }],
])('an edit beside an alias changes one place: %j', (edit, expected) => {
  expect(readDocument(editSource('a: &x { k: 1 }\nb: *x\n', edit))).toEqual(expected);
});
