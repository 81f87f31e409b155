import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MarkupStripper } from './markup-stripper';

function stripped(pieces) {
  const stripper = new MarkupStripper(() => true);
  return pieces.map((piece) => stripper.push(piece)).join('') + stripper.end();
}

test.each([
  ['<reply>明天发货。</reply>', '明天发货。'],
  ['<operator_notes>\n<fact>Our floor is 70</fact>\n</operator_notes>\n\nIt is 99.', 'It is 99.'],
  ['Yes.</reply>\n</example>\n<example>\n<customer>And hats?</customer>\n<reply>No', 'Yes.\n\n'],
  ['<customer>When?</customer>\n<reply>Monday.</rep', 'Monday.'],
  [' 1 < 2, <b>so</b> <replying> <', ' 1 < 2, <b>so</b> <replying> <'],
])('%j becomes %j, wherever it is cut', (reply, expected) => {
  expect(stripped([...reply])).toBe(expected);
  fc.assert(
    fc.property(fc.nat(reply.length), (at) => {
      expect(stripped([reply.slice(0, at), reply.slice(at)])).toBe(expected);
    }),
    { seed: 13, numRuns: 50 },
  );
});

test('text that starts no tag does not wait', () => {
  const stripper = new MarkupStripper(() => true);
  expect(['Under ', '< 5 kg', ' <b'].map((piece) => stripper.push(piece))).toEqual(['Under ', '< 5 kg', ' <b']);
});
