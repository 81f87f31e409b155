import fc from 'fast-check';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { junitOf } from './junit';
import { escapeControls, oneLine } from './terminal';

const unit = fc.oneof(
  fc.constantFrom(...'\u001b\u009b\r\n\u0007\u202e\u0000<&"]>', '\ud83d'),
  fc.string({ unit: 'binary', maxLength: 1 }),
);
const holds = (check: (text: string) => void) =>
  fc.assert(
    fc.property(fc.string({ unit }), (text) => void check(text)),
    { seed: 8, numRuns: 200 },
  );

test('no control character but a tab reaches a line', () => {
  holds((text) => expect(oneLine(text)).not.toMatch(/(?!\t)[\p{Cc}\u202e]/u));
  expect(oneLine('可以 👍🏽\u001b[2J')).toBe('可以 👍🏽\\u001b[2J');
});

test('JSON that was made harmless means the same', () => {
  holds((text) => expect(JSON.parse(escapeControls(JSON.stringify({ text }, null, 2)))).toEqual({ text }));
});

test('a JUnit report is XML whatever the replies hold', () => {
  holds((text) => {
    const report = junitOf(text, [{ name: text, failure: text, output: text }, { name: 'b' }]);
    expect(XMLValidator.validate(report)).toBe(true);
    expect(report.isWellFormed()).toBe(true);
    expect(new XMLParser().parse(report).testsuites.testsuite.testcase).toHaveLength(2);
  });
});
