import { expect, test } from 'vitest';
import { isUpset } from './empathy';

test.each(['等了这么久还没到', '你们什么态度', '我要投诉', 'This is ridiculous', 'I am not happy with it', '[发怒]'])(
  'upset: %s',
  (words) => expect(isUpset(words)).toBe(true),
);

test.each([
  '有垃圾袋卖吗',
  '我没有生气',
  '果然没让我失望',
  '质量不会很差吧',
  "I'm not really upset",
  'Where is my order?',
])('calm: %s', (words) => expect(isUpset(words)).toBe(false));
