import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainFrameText } from './plain-frame';
import { readEvent } from './protocols/openai';
import { ReplyBuilder } from './reply-builder';

const some = (fields) =>
  fc
    .record(fields, { requiredKeys: ['choices', 'delta', 'content'].filter((key) => key in fields) })
    .chain((record) => {
      const entries = Object.entries(record);
      return fc.shuffledSubarray(entries, { minLength: entries.length }).map(Object.fromEntries);
    });
const rarely = (value) => fc.oneof({ weight: 6, arbitrary: fc.constant(null) }, fc.constant(value));

test('a frame that is matched gives what parsing it would', () => {
  const delta = some({
    role: fc.constant('assistant'),
    content: fc.constantFrom('好', 'a b', '😊', '"', '\n', '","x":"', null),
    reasoning_content: rarely('想'),
    tool_calls: rarely([{ function: { name: 'a' } }]),
  });
  const choice = some({ index: fc.constant(0), delta, finish_reason: rarely('length'), logprobs: fc.constant(null) });
  const frame = some({
    id: fc.constantFrom('a', 'b', '"'),
    choices: fc.tuple(choice),
    usage: rarely({ prompt_tokens: 1 }),
    error: rarely('no').map((error) => error ?? undefined),
  });
  let matched = 0;
  for (const event of fc.sample(frame, { seed: 5, numRuns: 2000 })) {
    const text = plainFrameText(JSON.stringify(event));
    if (text === undefined) continue;
    matched++;
    const reply = new ReplyBuilder();
    readEvent(event, reply);
    reply.done = true;
    expect(event.error).toBeFalsy();
    expect(reply.end()).toEqual({
      model: '',
      startedInReasoning: false,
      text,
      reasoning: '',
      toolCalls: [],
      finishReason: 'stop',
      frames: 1,
    });
  }
  expect(matched).toBeGreaterThan(50);
});
