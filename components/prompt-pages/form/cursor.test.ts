import { expect, test } from 'vitest';
import { editSource, readDocument } from '@/lib/domain/prompt/edit';
import { promptOutline } from '@/lib/domain/prompt/schema';
import { cursorAt } from './cursor';

test.each([
  ['examples: faq', ['examples', 'top'], 2, { examples: { corpus: 'faq', top: 2 } }],
  ['empathy: true', ['empathy', 'phrase'], '别急', { empathy: { phrase: '别急' } }],
  ['empathy: 别急', ['empathy', 'when'], 'facts.vip', { empathy: { phrase: '别急', when: 'facts.vip' } }],
  [
    'actions: [{ when: facts.a }]',
    ['actions', 0, 'when', 1],
    'facts.b',
    { actions: [{ when: ['facts.a', 'facts.b'] }] },
  ],
  [
    'output_contract: { fallback: 抱歉 }',
    ['output_contract', 'fallback', 'last_good'],
    true,
    { output_contract: { fallback: { reply: '抱歉', last_good: true } } },
  ],
])('an edit inside the short spelling "%s" keeps its meaning', (source, path, value, expected) => {
  let edited = source;
  const root = cursorAt(promptOutline(), [], readDocument(source), (...edits) => {
    edited = editSource(source, ...edits);
  });
  path.reduce((cursor, step) => cursor.at(step), root).set(value);
  expect(readDocument(edited)).toEqual(expected);
});
