import fc from 'fast-check';
import { expect, test } from 'vitest';
import { inert } from './minutes';

test.each([
  ['七天内可退货 (见 #3)', '七天内可退货 (见 #3)'],
  ['![x](https://example.com/a.png)', '!\\[x\\](https\\://example.com/a.png)'],
  ['<img src=x> www.example.com', '\\<img src=x\\> www\\.example.com'],
  ['a | b\n\n# Passed', 'a \\| b \\# Passed'],
  ['1. first', '1\\. first'],
  ['    ---', '\\---'],
  ['@all', '@\u2060all'],
])('%j stays text', (text, expected) => expect(inert(text)).toBe(expected));

test('no markup is left unescaped, and no word is lost', () => {
  const text = fc.string({ unit: fc.constantFrom(...'\\`*_[]<>|~&#!()-+=1. a退\n'), maxLength: 30 });
  const property = fc.property(text, (written) => {
    const safe = inert(written);
    expect(safe.replace(/\\./g, 'x')).not.toMatch(/[\\`*_[\]<>|~&\n]|^(#+ |[-+=]|\d+[.)])/);
    expect(safe.replace(/\\(.)/g, '$1')).toBe(written.replace(/\s+/g, ' ').trim());
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
