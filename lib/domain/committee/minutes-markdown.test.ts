import fc from 'fast-check';
import { expect, test } from 'vitest';
import { minutesOf } from './minutes';
import { escapeMarkdown, minutesToMarkdown } from './minutes-markdown';

test.each([
  ['UTC', '2027-01-02 16:30 UTC'],
  ['Asia/Shanghai', '2027-01-03 00:30 UTC+08:00'],
  ['America/St_Johns', '2027-01-02 13:00 UTC-03:30'],
])('a time in %s states its zone', (timeZone, time) => {
  const sitting = {
    title: 'Weekly',
    heldAt: new Date('2027-01-02T16:30Z'),
    attendees: [],
    notes: '',
    closedAt: new Date(),
  };
  expect(minutesToMarkdown(minutesOf(sitting, [], 'en'), { project: 'p', origin: '', locale: 'en', timeZone })).toBe(
    `# Weekly\n\n- **Held**: ${time}\n\nThere were no motions.\n`,
  );
});

test.each([
  ['七天内可退货 (见 #3)', '七天内可退货 (见 #3)'],
  ['![x](https://example.com/a.png)', '!\\[x\\](https\\://example.com/a.png)'],
  ['<img src=x> www.example.com', '\\<img src=x\\> www\\.example.com'],
  ['a | b\n\n# Passed', 'a \\| b \\# Passed'],
  ['1. first', '1\\. first'],
  ['    ---', '\\---'],
  ['@all', '@\u2060all'],
])('%j stays text', (text, expected) => expect(escapeMarkdown(text)).toBe(expected));

test('no markup is left unescaped, and no word is lost', () => {
  const text = fc.string({ unit: fc.constantFrom(...'\\`*_[]<>|~&#!()-+=1. a退\n'), maxLength: 30 });
  const property = fc.property(text, (written) => {
    const safe = escapeMarkdown(written);
    expect(safe.replace(/\\./g, 'x')).not.toMatch(/[\\`*_[\]<>|~&\n]|^(#+ |[-+=]|\d+[.)])/);
    expect(safe.replace(/\\(.)/g, '$1')).toBe(written.replace(/\s+/g, ' ').trim());
  });
  fc.assert(property, { seed: 5, numRuns: 1000 });
});
