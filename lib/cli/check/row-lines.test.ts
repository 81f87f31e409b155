import { expect, test } from 'vitest';
import { EXPORT_FORMATS } from '@/lib/adapters/files/write';
import { readCorpus } from '../sync/corpus-file';
import { placeRows } from './row-lines';

const linesIn = (name: string, bytes: Buffer) => placeRows(bytes, readCorpus(name, bytes, {})).map(({ line }) => line);

test.each([
  ['a.csv', 'input,output\na,"b\r\nc"\n\nd,e\n', [2, 5]],
  ['a.csv', '\uFEFFsep=;\r\nOur FAQ\r\ninput;output\r\na;b\r\n', [4]],
  ['a.jsonl', '// note\n{"input":"a\\nb"}\n\n{"input":"a"}', [2, 4]],
  ['a.jsonl', '{"input":"a","output":"b"}\n', [1]],
  [
    'a.json',
    '[\n  {\n    "input": "in",\n    "output": "y"\n  },\n  {\n    "input": "in",\n    "output": "x"\n  }\n]',
    [3, 7],
  ],
  ['a.json', '[\n{"input": "\\u5728\\u5417"},\n\n{"input": "say \\"hi\\""}\n]\n', [2, 4]],
  ['a.md', '# Returns\n\nWithin 30 days.\n\n# Shipping\nTwo days.\n', [3, 6]],
])('the rows of %s %j start on lines %j', (name, text, lines) => {
  expect(linesIn(name, Buffer.from(text))).toEqual(lines);
});

test("a workbook's rows go by their numbers", async () => {
  const rows = ['a\nb', 'c'].map((input, at) => ({ _id: `r${at}`, input, output: 'x' }));
  expect(linesIn('a.xlsx', await EXPORT_FORMATS.xlsx.write(['input', 'output'], rows))).toEqual([2, 3]);
});
