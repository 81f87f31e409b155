import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mustBeEmojiFree } from './emoji';

const prompt = (emoji_share) => ({ id: 'support', style: { emoji_share } });

test('the share of conversations that may use emoji is the one that was set', () => {
  const callers = Array.from({ length: 5000 }, (_, index) => ({ user: 'one user', conversation: `c${index}` }));
  expect(callers.filter((caller) => !mustBeEmojiFree(prompt(0.3), caller)).length / 5000).toBeCloseTo(0.3, 1);
});

test('raising the share only adds conversations', () => {
  const share = fc.double({ min: 0, max: 1, noNaN: true });
  const holds = (conversation, a, b) =>
    mustBeEmojiFree(prompt(Math.min(a, b)), { conversation }) ||
    !mustBeEmojiFree(prompt(Math.max(a, b)), { conversation });
  fc.assert(fc.property(fc.string(), share, share, holds), { seed: 1 });
});

test.each([
  [undefined, {}, false],
  [1, {}, false],
  [0.99, {}, true],
  [0, { user: 'ann', emoji: true }, true],
  [0.01, { emoji: true }, false],
])('a share of %s makes %j emoji-free: %s', (share, caller, emojiFree) => {
  expect(mustBeEmojiFree(prompt(share), caller)).toBe(emojiFree);
});
