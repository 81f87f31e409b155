import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EXAMPLE_PROMPT } from '../../../test/support/example-prompt.mjs';
import { createTypist, editSource, readDocument } from './edit';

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

test('a field that is emptied and filled in again keeps its place and its comment', () => {
  const type = createTypist();
  const path = ['model', 'timeout'];
  const typed = ['1', undefined, '9', '9s'].reduce((source, value) => type(source, { path, value }), EXAMPLE_PROMPT);
  expect(typed.replace(/ +/g, ' ')).toBe(EXAMPLE_PROMPT.replace('15s', '9s').replace(/ +/g, ' '));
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
