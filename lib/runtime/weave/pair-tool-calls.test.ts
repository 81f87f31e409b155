import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairToolCalls } from './pair-tool-calls';

const asks = (...ids) => ({
  role: 'assistant',
  tool_calls: ids.map((id) => ({ id, type: 'function', function: { name: 'f', arguments: '{}' } })),
});
const answers = (id) => ({ role: 'tool', tool_call_id: id, content: `result ${id}` });
const says = { role: 'user', content: '在吗' };

test('a result that came after another turn moves up to its call', () => {
  expect(pairToolCalls([asks('a'), says, answers('a')])).toEqual([asks('a'), answers('a'), says]);
});

test('each call is followed at once by one result, and no other message moves', () => {
  const id = fc.constantFrom('a', 'b', 'c');
  const message = fc.oneof(
    fc.constant(says),
    id.map(answers),
    fc.uniqueArray(id).map((ids) => asks(...ids)),
  );
  fc.assert(
    fc.property(fc.array(message), (messages) => {
      const paired = pairToolCalls(messages);
      const expected = messages
        .filter(({ role }) => role !== 'tool')
        .flatMap((said) => [said, ...(said.tool_calls ?? []).map((call) => call.id)]);
      expect(paired.map((said) => said.tool_call_id ?? said)).toEqual(expected);
      expect(pairToolCalls(paired)).toEqual(paired);
    }),
    { seed: 1 },
  );
});
