import { expect, test } from 'vitest';
import { repeatsEdits } from './same-edits';

const said = (content) => ({ messages: [{ role: 'system', content }] });
const warm = (temperature, more) => ({ model: { temperature }, ...more });
const rows = (...outputs) => outputs.flatMap((output, at) => (output ? { _id: `r${at}`, input: 'q', output } : []));

test.each([
  ['a sentence undone, and another added', said, ['Be kind.', 'Be kind. Use emoji.', 'Be kind. Say thanks.'], false],
  ['a sentence kept, and another added', said, ['Be kind.', 'Be kind. Use emoji.', 'Be kind. Use emoji. Sign.'], true],
  ['the same in Chinese, undone', said, ['你是客服。', '你是客服。多用表情。', '你是客服。先问好。'], false],
  ['the same in Chinese, kept', said, ['你是客服。', '你是客服。多用表情。', '先问好，你是客服。多用表情。'], true],
  ['words added to the bad ones', said, ['Be kind', 'Be curt', 'Be curt always'], true],
  ['a sentence reworded anew', said, ['Be kind.', 'Be curt.', 'Be warm.'], false],
  ['a sentence still missing', said, ['Be kind. No refunds.', 'Be kind.', 'Greet. Be kind.'], true],
  ['a sentence put back', said, ['Be kind. No refunds.', 'Be kind.', 'Greet. Be kind. No refunds.'], false],
  ['a setting kept', (given) => warm(...given), [[0.3], [0.7], [0.7, { name: 'x' }]], true],
  ['a setting changed again', warm, [0.3, 0.7, 0.75], false],
  [
    'a row undone, and another edited',
    (given) => rows(...given),
    [
      ['a', 'b'],
      ['a😊', 'b'],
      ['a', 'c'],
    ],
    false,
  ],
  [
    'one of two rows undone',
    (given) => rows(...given),
    [
      ['a', 'b'],
      ['a😊', 'b😊'],
      ['a', 'b😊'],
    ],
    true,
  ],
  ['a new row deleted', (given) => rows(...given), [['a'], ['a', 'b'], ['c']], false],
  ['a row still deleted', (given) => rows(...given), [['a', 'b'], ['a'], ['c']], true],
])('%s', (_, make, versions, expected) => {
  const [live, bad, candidate] = versions.map((version) => make(version));
  expect(repeatsEdits({ before: live, after: bad }, { before: live, after: candidate })).toBe(expected);
});
