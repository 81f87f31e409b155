import fc from 'fast-check';
import { expect, test } from 'vitest';
import { RatioSettings } from '../ratio-definitions/definition';
import { readRatioFile, writeRatioFile } from './ratio-file';

test('every value is the text that was typed', () => {
  const source = '\uFEFFid: 2024\r\nname: 12.50\r\nwords: [007, no, null, "好，的"]\r\nprompts:\r\n';
  expect(readRatioFile(source, '2024')).toEqual({ name: '12.50', worse: 'up', words: ['007', 'no', 'null', '好，的'] });
});

test.each([
  ['name: a\nword: [b]', 2, 'Did you mean "words"'],
  ['words:\n  - a\n  - " "', 3, 'more than spacing'],
  ['name: a\nwords: [京东，淘宝]', 2, 'Part the items'],
  ['name: a\nwhen: replay.contains("a")', 2, 'Did you mean "reply"'],
  ['event: a\nworse: higher', 2, 'neither'],
  ['event: a\nid: other', 2, "the file's name"],
  ['event: a\nevent: b', 2, 'twice'],
  ['- a', 1, 'set of keys'],
  ['', 1, 'exactly one of'],
])('%j is refused at line %i', (source, line, words) => {
  const fault = { line, message: { en: expect.stringContaining(words), zh: expect.any(String) } };
  expect(() => readRatioFile(source, 'mine')).toThrow(
    expect.objectContaining({
      details: expect.objectContaining({ errors: expect.arrayContaining([expect.objectContaining(fault)]) }),
    }),
  );
});

test("a file named after one of Reins's figures is refused", () => {
  expect(() => readRatioFile('event: a', 'emoji')).toThrow('itself uses this name');
});

test('what is written reads the same, also over another file, whose comments stay', () => {
  const text = fc.oneof(
    fc.string({ unit: 'grapheme', minLength: 1 }),
    fc.constantFrom('好，的', '1.0', '~', 'a: #b', 'a\nb'),
  );
  const given = fc.record({ name: text, words: fc.array(text, { minLength: 1 }) }, { requiredKeys: ['words'] });
  const source = '# Why we watch it\nworse: up\nname: old\nwords: [old]\n';
  fc.assert(
    fc.property(given, (fields) => {
      const settings = RatioSettings.safeParse(fields).data;
      fc.pre(!!settings);
      const patched = writeRatioFile(settings, { source, settings: readRatioFile(source, 'a') });
      for (const written of [writeRatioFile(settings), patched]) expect(readRatioFile(written, 'a')).toEqual(settings);
      expect(patched).toContain('# Why we watch it');
    }),
    { seed: 1 },
  );
});
