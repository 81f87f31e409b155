import fc from 'fast-check';
import { expect, test } from 'vitest';
import { byId, editsBetween } from './diff';
import { applyEdits, keepYours, NO_EDITS, rebase } from './edits';
import { nameRows, recogniseRows } from './identity';
import { corpusFingerprint, cutPages } from './pages';
import { toRow } from './row';
import { searchFor } from './search';

const row = (_id, input, output = '', more = {}) => toRow(_id, { input, output, ...more });
const fingerprintOf = (rows) => corpusFingerprint(cutPages(rows));
const MANY = Array.from({ length: 6000 }, (_, at) => row(`r${at}`, `问题 ${at}`, `answer ${at % 77}`));

test('a fingerprint ignores ids, the order of columns, empty cells and line endings', () => {
  const one = [toRow('a', { input: 'x\r\ny', output: 'z', b: '1', a: '2', note: '' })];
  expect(fingerprintOf(one)).toBe(fingerprintOf([toRow('b', { a: '2', b: '1', output: 'z', input: 'x\ny' })]));
  expect(fingerprintOf(one)).not.toBe(fingerprintOf([{ ...one[0], output: 'z ' }]));
});

test('fingerprints never change between releases of Reins', () => {
  expect(fingerprintOf(MANY)).toMatchInlineSnapshot(
    `"c02b01f65f2de86f85c9ceee3e91a1dd380ff9bfe2f9975d98361199ed23e27d"`,
  );
});

test('one edit, insertion or deletion makes about one new page', () => {
  const stored = new Set(cutPages(MANY).map(({ key }) => key));
  const changes = [0, 1234, 3000, 5999].flatMap((at) => [
    MANY.with(at, row(`r${at}`, 'changed')),
    MANY.toSpliced(at, 0, row('new', 'inserted')),
    MANY.toSpliced(at, 1),
  ]);
  expect(stored.size).toBeGreaterThan(8);
  for (const rows of changes)
    expect(cutPages(rows).filter(({ key }) => !stored.has(key)).length).toBeLessThanOrEqual(2);
});

const BASE = MANY.slice(0, 8);
/** For each row: keep, change or drop it, and perhaps add rows after it. */
const versionBy = (author) =>
  fc
    .array(fc.tuple(fc.constantFrom('keep', 'keep', 'change', 'drop'), fc.nat(2)), { minLength: 8, maxLength: 8 })
    .map((plan) =>
      plan.flatMap(([step, added], at) => [
        ...Array.from({ length: added }, (_, count) => row(`${author}${at}-${count}`, 'new')),
        ...{ keep: [BASE[at]], change: [{ ...BASE[at], output: author }], drop: [] }[step],
      ]),
    );

test('the edits between two lists turn one into the other', () => {
  fc.assert(
    fc.property(versionBy('a'), (after) => {
      expect(applyEdits(BASE, editsBetween(BASE, after))).toEqual(after);
    }),
    { seed: 1 },
  );
});

test('a merge loses no change: each is applied, or is a clash that either side can win', () => {
  fc.assert(
    fc.property(versionBy('them'), versionBy('you'), (theirs, yours) => {
      const [base, head, mine] = [BASE, theirs, yours].map(byId);
      const { edits, clashes } = rebase(editsBetween(BASE, yours), base, head);
      const theyWin = byId(applyEdits(theirs, edits));
      const youWin = byId(applyEdits(theirs, keepYours(edits, clashes)));
      for (const id of new Set([...base.keys(), ...head.keys(), ...mine.keys()])) {
        const [was, their, your] = [base, head, mine].map((side) => side.get(id));
        expect(theyWin.get(id)).toEqual(their === was ? your : their);
        expect(youWin.get(id)).toEqual(your === was ? their : your);
        expect(clashes.some(({ _id }) => _id === id)).toBe(their !== was && your !== was && their !== your);
      }
    }),
    { seed: 1 },
  );
});

test('a long chain of added rows keeps its order', () => {
  const add = MANY.map(({ _id, ...cells }, at) => ({ _id, cells, after: MANY[at - 1]?._id ?? null }));
  expect(applyEdits([], { ...NO_EDITS, add })).toEqual(MANY);
});

test('a row keeps its id when it moves, or when one of its cells changes', () => {
  const before = [
    row('a', 'q1', 'same'),
    row('b', 'q1', 'same'),
    row('c', 'q2', 'x'),
    row('d', 'q3', 'y'),
    row('e', 'q4', 'z'),
  ];
  const rows = [
    row('', 'q3 fixed', 'y'),
    row('', 'q2', 'new'),
    row('', 'q1', 'same'),
    row('', 'q1', 'same'),
    row('e', 'all', 'new'),
    row('e', 'copy', 'of it'),
  ];
  recogniseRows(rows, before);
  expect(rows.map(({ _id }) => _id)).toEqual(['d', 'c', 'a', 'b', 'e', expect.stringMatching(/^r/)]);
});

test('equal rows get different ids, also from those already there', () => {
  const [first, second] = [0, 1].map(() => [row('', 'q'), row('', 'q')]);
  nameRows(first, []);
  nameRows(second, first);
  expect(byId([...first, ...second]).size).toBe(4);
});

test.each(['运费', '运', '承担 退货', 'ｖｉｐ', 'vip'])('searching for %s finds the row', (query) => {
  expect(
    [row('a', '退货的运费谁承担', 'VIP'), row('vip', '在吗')].filter(searchFor(query)).map(({ _id }) => _id),
  ).toEqual(['a']);
});
