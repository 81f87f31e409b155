import fc from 'fast-check';
import { expect, test } from 'vitest';
import { corpusFingerprint, cutPages } from '../corpus/pages';
import { toRow } from '../corpus/row';
import { createRevisionBuilder, RowHistoryStep, stepsBetween } from './row-history';

function memory() {
  const pages = new Map();
  const store = {
    reads: 0,
    async read(key) {
      store.reads++;
      return JSON.parse(pages.get(key));
    },
    async write(more) {
      for (const { key, rows } of more) pages.set(key, JSON.stringify(rows));
    },
  };
  return store;
}

/** Through JSON text, as in a file. Gives each revision's steps, and expects the same pages at the other end. */
async function carry(revisions, there = memory()) {
  const [here, replay, told] = [memory(), createRevisionBuilder(there), []];
  let before = [];
  for (const rows of revisions) {
    const after = cutPages(rows);
    await here.write(after);
    replay.start(['__proto__']);
    told.push([]);
    for await (const step of stepsBetween(before, after, here.read)) {
      told.at(-1).push(step);
      await replay.take(RowHistoryStep.parse(JSON.parse(JSON.stringify(step))));
    }
    const { pages } = await replay.finish();
    expect(pages.map(({ key }) => key)).toEqual(after.map(({ key }) => key));
    expect(corpusFingerprint(pages)).toBe(corpusFingerprint(after));
    before = after;
  }
  return told;
}

const numbered = (count) => Array.from({ length: count }, (_, at) => toRow(`r${at}`, { input: `q${at}`, output: 'a' }));

test('any history of any cells comes back with the same pages', async () => {
  const cell = fc.oneof(
    fc.constantFrom('', ' ', '=1+1', '007', '\u2028', '"\n,', '\ufeff'),
    fc.string({ unit: 'grapheme' }),
  );
  const edit = fc.record({ at: fc.nat(1500), remove: fc.nat(500), add: fc.array(cell), moves: fc.boolean() });
  const property = fc.asyncProperty(fc.nat(1500), fc.array(edit, { maxLength: 5 }), async (size, edits) => {
    const revisions = [numbered(size)];
    for (const [round, { at, remove, add, moves }] of edits.entries()) {
      const rows = [...revisions.at(-1)];
      const added = add.map((text, index) => toRow(`n${round}-${index}`, { input: text, ['__proto__']: text }));
      const removed = rows.splice(at, remove, ...added);
      revisions.push(moves ? [...rows, ...removed] : rows);
    }
    await carry(revisions);
  });
  await fc.assert(property, { seed: 8, numRuns: 15 });
});

test('one edited row is one row in the file, and reads only the pages around it', async () => {
  const [rows, there] = [numbered(10_000), memory()];
  const row = toRow('r5000', { input: 'new' });
  const [, steps] = await carry([rows, rows.with(5000, row)], there);
  expect(steps).toEqual([{ keep: [0, 5000] }, { row }, { keep: [5001, 4999] }]);
  expect(there.reads).toBeLessThan(5);
});

test.each([
  [[{ keep: [1, 3] }], /does not have/],
  [[{ keep: [0, 3] }, { keep: [0, 1] }], /_id/],
  [[{ row: { _id: 'a b' } }], /_id/],
  [[{ row: { _id: 'a', input: '\0' } }], /NUL/],
])('refuses the steps %j', async (steps, cause) => {
  const replay = createRevisionBuilder(memory());
  async function revise(steps) {
    replay.start([]);
    for (const step of steps) await replay.take(step);
    await replay.finish();
  }
  await revise(numbered(3).map((row) => ({ row })));
  await expect(revise(steps)).rejects.toThrow(cause);
});
