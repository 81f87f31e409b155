import { expect, test } from 'vitest';
import { compileDocument } from '@/lib/domain/prompt/compile';
import { filterProhibitedWords, refuseProhibitedWords } from './prohibited-words';

const promptWith = (rule) =>
  compileDocument({
    id: 'shop',
    model: { use: 'main/mock' },
    messages: [{ role: 'system', content: 'Be brief.' }],
    safety_constraints: [{ type: 'prohibited_words', words: ['cure'], ...rule }],
  }).prompt;

test.each([
  ['a clean message', {}, 'Is it in stock?', undefined],
  ['a prohibited word', { reply: 'Ask a doctor.' }, 'Will it cure me?', 'Ask a doctor.'],
  ['a list for replies only', { applies_to: 'output' }, 'Will it cure me?', undefined],
])('input: %s', (_name, rule, content, refusal) => {
  const input = { history: [], newMessages: [{ role: 'user', content }] };
  expect(refuseProhibitedWords(input, { prompt: promptWith(rule) })?.refusal).toBe(refusal);
});

test.each([
  ['a clean reply', {}, 'It is in stock.', undefined],
  ['a prohibited word', {}, 'It will cure you.', 'It will *** you.'],
  ['a list with a reply of its own', { reply: 'Ask a doctor.' }, 'It will cure you.', 'Ask a doctor.'],
  ['a list for messages only', { applies_to: 'input' }, 'It will cure you.', undefined],
])('output: %s', (_name, rule, reply, sent) => {
  expect(filterProhibitedWords(promptWith(rule))?.whole(reply)?.text).toBe(sent);
});
