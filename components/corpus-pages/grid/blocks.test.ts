import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '@/lib/domain/corpus/edits';
import { historyCell, historyOf, toRow } from '@/lib/domain/corpus/row';
import { replacer, rewriteCells } from '../workbench/rewrite';
import { arrangeRows } from '../workbench/view';
import { fromClipboard, pasteTarget, toClipboard, writeBlock } from './blocks';

const fromExcel = (text) => fromClipboard({ getData: (type) => (type === 'text/plain' ? text : '') });
const ROWS = ['b', 'a', 'c'].map((input) => toRow(input, { input, output: `${input}!` }));

test.each([
  [
    'a\tb\r\nc\t\r\n',
    [
      ['a', 'b'],
      ['c', ''],
    ],
  ],
  ['"two\nlines, ""quoted"""\tb', [['two\nlines, "quoted"', 'b']]],
  ['"加急"订单\t"whole"\n00420', [['"加急"订单', '"whole"'], ['00420']]],
  ['"never closed\tb', [['"never closed', 'b']]],
  ['', []],
])('pasting %j', (text, cells) => expect(fromExcel(text)).toEqual(cells));

test('copied cells paste back exactly, and reach Excel without formulas', () => {
  fc.assert(
    fc.property(
      fc.array(fc.array(fc.constantFrom('=1', 'a\nb', '"', '', '发票'), { minLength: 1 }), { minLength: 1 }),
      (cells) => {
        const data = new Map();
        toClipboard({ setData: (type, text) => data.set(type, text) }, cells);
        expect(fromClipboard({ getData: (type) => data.get(type) })).toEqual(cells);
        expect(data.get('text/plain')).not.toMatch(/(^|\t)=/m);
      },
    ),
    { seed: 1 },
  );
});

test('one cell fills the selection, and a block adds the rows that it needs', () => {
  const paste = (cells, block) =>
    applyEdits(ROWS, writeBlock({ rows: ROWS, columns: ['input', 'output'] }, pasteTarget(cells, block), cells)).map(
      ({ output }) => output,
    );
  expect(paste([['x']], { top: 0, bottom: 1, left: 1, right: 1 })).toEqual(['x', 'x', 'c!']);
  expect(
    paste(
      [
        ['q', '1'],
        ['q', '2'],
      ],
      { top: 2, bottom: 2, left: 0, right: 0 },
    ),
  ).toEqual(['b!', 'a!', '1', '2']);
});

test('replacing is literal, and leaves the shape of a history alone', () => {
  const row = toRow('a', { input: 'User.* user', history: historyCell([{ role: 'user', content: 'a "user"' }]) });
  const change = replacer({ find: 'user', replacement: '$&"', matchCase: false, wholeCell: false });
  const [changed] = applyEdits([row], rewriteCells([row], ['input', 'history'], change));
  expect(changed.input).toBe('$&".* $&"');
  expect(historyOf(changed)).toEqual([{ role: 'user', content: 'a "$&""' }]);
});

test('a row stays in its place in a view while it is edited', () => {
  const arranged = arrangeRows(ROWS, {
    q: '',
    values: new Map([['input', new Set(['a', 'b'])]]),
    sort: { column: 'input', direction: 1 },
  });
  const later = [ROWS[0], { ...ROWS[1], input: 'z' }, toRow('new', {}), ROWS[2], toRow('last', {})];
  expect(arranged(later).map(({ _id }) => _id)).toEqual(['a', 'new', 'b', 'last']);
});

test("a finding's rows are shown in its order, so that rivals are neighbours", () => {
  const view = { q: '', values: new Map(), only: { ids: new Set(['b', 'gone', 'a']), label: '' } };
  expect(arrangeRows(ROWS, view)(ROWS).map(({ _id }) => _id)).toEqual(['b', 'a']);
});
