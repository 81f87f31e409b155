import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { strToU8, zipSync } from 'fflate';
import iconv from 'iconv-lite';
import readExcel from 'read-excel-file/node';
import { describe, expect, test } from 'vitest';
import { mappedRows, mapSheets, requireConfirmedMapping } from '@/lib/domain/corpus/mapping';
import { historyOf, toRow } from '@/lib/domain/corpus/row';
import { readSheets } from './read';
import { EXPORT_FORMATS } from './write';

function readTable(name, content, choices = {}) {
  const mappings = mapSheets(readSheets(name, Buffer.from(content)), choices);
  for (const mapping of mappings) requireConfirmedMapping(mapping, choices);
  return mappedRows(mappings);
}
const read = (name, content, choices = {}) => readTable(name, content, choices).rows.map(({ _id, ...cells }) => cells);

const INVOICE = [{ input: '能开发票吗', output: '可以' }];
const CSV = 'input,output\r\n能开发票吗,可以\r\n';

describe('delimited text', () => {
  test.each([
    ['GB18030', iconv.encode(CSV, 'gb18030')],
    ['UTF-8 with a BOM', `\uFEFF${CSV}`],
    ['UTF-16', iconv.encode(CSV, 'utf16le', { addBOM: true })],
    ['big-endian UTF-16', iconv.encode(CSV, 'utf16be', { addBOM: true })],
    ['semicolons', '问题;答案\n能开发票吗;可以'],
    ['tabs and old Mac line ends', 'Question\tAnswer\r能开发票吗\t可以\r'],
    ["Excel's separator line", 'sep=|\nq|a\n能开发票吗|可以'],
    [
      'a title, notes and empty rows',
      '客服话术, 2026 版\n负责人：李娜\n\n问题（必填）,标准答案\n,\n能开发票吗,可以\n  \n',
    ],
    ['columns in another order', '答案 Answer,问题 Question\n可以,能开发票吗'],
    ['spaces after the commas', 'question, answer\n能开发票吗, "可以"\n'],
    ['empty columns at the end', 'text,category,,\n能开发票吗,可以,,'],
    ['a code fence', '```csv\nsentence,label\n能开发票吗,可以\n```\n'],
    ['one unusual heading', '顾客怎么说,回复\n能开发票吗,可以'],
  ])('%s', (_, content) => expect(read('a.csv', content)).toEqual(INVOICE));

  test('traditional Chinese in Big5', () => {
    const text = 'question,answer\n可以開發票嗎,可以，請提供抬頭';
    expect(read('a.csv', iconv.encode(text, 'big5'))).toEqual([{ input: '可以開發票嗎', output: '可以，請提供抬頭' }]);
  });

  test('Chinese in GB18030 after a long stretch of English', () => {
    const text = `input,output\n${'hello there,yes\n'.repeat(20_000)}能开发票吗,可以`;
    expect(read('a.csv', iconv.encode(text, 'gb18030')).at(-1)).toEqual(INVOICE[0]);
  });

  test.each(['谢谢,谢谢', '什么,为什么', '图片,学校', '没,原', 'hi,双十一'])(
    '%s in GB18030 is valid UTF-8 too, and is not guessed at',
    (row) => {
      const text = `input,output\n${row}`;
      expect(() => read('a.csv', iconv.encode(text, 'gb18030'))).toThrow(RegExp(`encoding.*${row.split(',')[1]}`));
      const [input, output] = row.split(',');
      expect(read('a.csv', text)).toEqual([{ input, output }]);
    },
  );

  test('short files in other languages are read as UTF-8, and always with a byte order mark or as JSON', () => {
    for (const input of ['café', '25°C', '5 μm', 'Größe', 'привет', 'Łódź', 'مرحبا', 'шлюз 😊'])
      expect(read('a.csv', `input,output\n${input},ok`)).toEqual([{ input, output: 'ok' }]);
    const row = { input: 'лл', output: 'лл' };
    expect([...read('a.csv', '\uFEFFinput,output\nлл,лл'), ...read('a.jsonl', JSON.stringify(row))]).toEqual([
      row,
      row,
    ]);
  });

  test('a column keeps its first spelling across sheets, and two that differ in case within a sheet stay two', () => {
    const sheet = (name, ...extras) => ({
      name,
      rows: [
        ['input', 'output', ...extras],
        ['q', 'a', ...extras],
      ],
    });
    const columnsOf = (sheets, existing?) => mappedRows(mapSheets(sheets, {}), existing).columns.slice(2);
    expect(columnsOf([sheet('a', 'Topic', 'History'), sheet('b', 'TOPIC')])).toEqual(['Topic', 'history']);
    expect(columnsOf([sheet('a', 'TOPIC', 'topic')], ['topic'])).toEqual(['TOPIC', 'topic']);
  });

  test('cells stay as typed, and repeated rows stay', () => {
    const row = { input: '00420', output: '19.90', id: '6120270102000314159', note: " '=1" };
    expect(read('a.csv', `id,text,intent,note\n${"6120270102000314159,00420,19.90, '=1\n".repeat(2)}`)).toEqual([
      row,
      row,
    ]);
  });

  test('named columns push aside those that had their names', () => {
    expect(read('a.csv', 'input,X,y\n1,2,3', { input: 'x', output: 'y' })).toEqual([
      { input: '2', output: '3', 'input (2)': '1' },
    ]);
  });

  test('a file without headings keeps its first row', () => {
    expect(read('a.csv', '能开发票吗？,可以\n包邮吗？,包邮')).toHaveLength(2);
    expect(read('a.csv', '能开发票吗,可以', { header: 0 })).toEqual(INVOICE);
  });

  test('unquoted tab-separated text keeps its quote marks', () => {
    expect(read('a.txt', 'input\toutput\n"加急"订单\t好')).toEqual([{ input: '"加急"订单', output: '好' }]);
  });
});

describe('JSON', () => {
  const record = JSON.stringify({ question: '能开发票吗', answer: '可以' });
  test.each([
    ['a list', `[\n${record}\n]`],
    ['one line', record],
    ['a wrapped list', `{"version":1,"data":{"items":[${record}]}}`],
    ['a comment and a last comma', `// exported\n[${record},\n]`],
    ['a map of answers', '{"能开发票吗":"可以"}'],
    ['rows as lists', '[["问题","答案"],\n["能开发票吗","可以"]]'],
    ["Python's NaN", '{"input":"能开发票吗","output":"可以","note":NaN}\n'],
    ['columns as lists', '{"question":["能开发票吗"],"answer":["可以"]}'],
    ['columns as pandas saves them', '{"question":{"7":"能开发票吗"},"answer":{"7":"可以"}}'],
    ['Alpaca', '[{"instruction":"能开发票吗","input":"","output":"可以","history":[]}]'],
    ['ShareGPT', '[{"conversations":[{"from":"human","value":"能开发票吗"},{"from":"gpt","value":"可以"}]}]'],
  ])('%s', (_, content) => expect(read('a.json', content)).toEqual(INVOICE));

  test('numbers stay as written', () => {
    expect(read('a.jsonl', '{"input":6120270102000314159,"output":19.90,"more":{"a":[1.0,true]}}')).toEqual([
      { input: '6120270102000314159', output: '19.90', more: '{"a":[1.0,true]}' },
    ]);
  });

  test('an instruction joins its input, and pairs are a history', () => {
    const [row] = read('a.jsonl', '{"instruction":"翻译","input":"你好","output":"Hello","history":[["在吗","在的"]]}');
    expect(row.input).toBe('翻译\n你好');
    expect(historyOf(row)).toEqual([
      { role: 'user', content: '在吗' },
      { role: 'assistant', content: '在的' },
    ]);
  });

  test('a chat is one row with a history', () => {
    const messages = ['system', 'user', 'assistant', 'user', 'assistant'].map((role, at) => ({
      role,
      content: `m${at}`,
    }));
    const [row] = read('a.jsonl', JSON.stringify({ messages }));
    expect(row).toMatchObject({ input: 'm3', output: 'm4', system: 'm0' });
    expect(historyOf(row)).toEqual(messages.slice(1, 3));
  });
});

describe('documents', () => {
  test('Markdown is cut by heading, outside code', () => {
    const text = '---\ntitle: x\n---\n# 售后\n## 退货\n七天内可退。\n```\n# not a heading\n```\n\n发票\n---\n可以开。';
    expect(read('a.md', text)).toEqual([
      { input: '售后 › 退货', output: '七天内可退。\n```\n# not a heading\n```' },
      { input: '售后 › 发票', output: '可以开。' },
    ]);
  });

  test('marked questions and answers become rows', () => {
    expect(read('a.txt', '常见问题\n问：能开发票吗\n答：可以\nQ2: Returns?\n\nA2: Yes.\nWithin a week.')).toEqual([
      { input: '常见问题', output: '常见问题' },
      ...INVOICE,
      { input: 'Returns?', output: 'Yes.\nWithin a week.' },
    ]);
  });

  test('long text is cut between sentences, and loses nothing', () => {
    const long = '退货的运费由我们承担。'.repeat(200);
    const rows = read('a.txt', `We ship daily, and fast.\n\n${long}`);
    expect(rows[0].output).toBe('We ship daily, and fast.');
    expect(
      rows
        .slice(1)
        .map(({ output }) => output)
        .join(''),
    ).toBe(long);
    expect(rows.slice(1).every(({ output }) => output.length <= 800 && output.endsWith('。'))).toBe(true);
  });
});

/** A workbook whose cells are text, or [number, style]. */
function workbook(sheets, { more = '' } = {}) {
  const cell = (value) =>
    Array.isArray(value)
      ? `<c s="${value[1]}"><v>${value[0]}</v></c>`
      : `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const names = Object.keys(sheets);
  const link = (id, type, target) => `<Relationship Id="${id}" Type="x/${type}" Target="${target}"/>`;
  const files = {
    '_rels/.rels': `<r>${link('a', 'officeDocument', 'xl/workbook.xml')}</r>`,
    'xl/_rels/workbook.xml.rels': `<r>${link('s', 'styles', '/xl/styles.xml')}${names.map((_, at) => link(`r${at}`, 'worksheet', `${at}.xml`)).join('')}</r>`,
    'xl/workbook.xml': `<w>${names.map((name, at) => `<sheet name="${name}" r:id="r${at}" state="${name === 'old' ? 'hidden' : 'visible'}"/>`).join('')}</w>`,
    'xl/styles.xml': `<s><numFmt numFmtId="164" formatCode="00000"/><cellXfs>${[0, 164, 2, 9, 14].map((id) => `<xf numFmtId="${id}"/>`).join('')}</cellXfs></s>`,
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/${at}.xml`,
        `<s>${sheets[name].map((row) => `<row>${row.map(cell).join('')}</row>`).join('')}${more}</s>`,
      ]),
    ),
  };
  return zipSync(Object.fromEntries(Object.entries(files).map(([name, xml]) => [name, strToU8(xml)])));
}

describe('workbooks', () => {
  test('numbers are read as Excel shows them', () => {
    const numbers = [
      [420, 1],
      [19.9, 2],
      [0.15, 3],
      [45_000, 4],
      ['0.30000000000000004', 0],
      ['1.2345678901234E+14', 0],
    ];
    const file = workbook({ a: [['input', 'output'], ...numbers.map((number) => ['n', number])] });
    expect(read('a.xlsx', file).map(({ output }) => output)).toEqual([
      '00420',
      '19.90',
      '15%',
      '2023-03-15',
      '0.3',
      '123456789012340',
    ]);
  });

  test('every visible sheet with the usual headings is read, unless one is named', () => {
    const file = workbook({
      说明: [['请按模板填写'], ['版本', '3']],
      售前: [['话术表'], ['问题', '答案'], ['能开发票吗', '可以']],
      售后: [
        ['answer', 'question'],
        ['我们', '运费谁出'],
      ],
      old: [
        ['问题', '答案'],
        ['旧', '旧'],
      ],
    });
    expect(read('a.xlsx', file)).toEqual([...INVOICE, { input: '运费谁出', output: '我们' }]);
    expect(read('a.xlsx', file, { sheet: '售前' })).toEqual(INVOICE);
    expect(() => read('a.xlsx', file, { sheet: 'x' })).toThrow('说明, 售前, 售后');
  });

  test('an answer merged down belongs to each question', () => {
    const file = workbook(
      { a: [['问题', '答案'], ['在吗', '在的'], ['有人吗']] },
      { more: '<mergeCell ref="B2:B3"/>' },
    );
    expect(read('a.xlsx', file).map(({ output }) => output)).toEqual(['在的', '在的']);
  });

  test('one that claims to unpack past the limit is refused unread', () => {
    const file = Buffer.from(workbook({ a: [[randomBytes(400_000).toString('hex')]] }));
    file.writeUInt32LE(301 << 20, file.lastIndexOf('PK\x01\x02') + 24);
    expect(() => read('a.xlsx', file)).toThrow('more than 300 MB');
  });
});

test.each([
  ['an unclosed quote', 'a.csv', 'input,output\na,b\n"c,d\ne,f', /Row 3: a quoted cell/],
  ['an unquoted comma', 'a.csv', 'input,output\na,b\nc,d,e', /Row 3: it has more cells/],
  ['a NUL', 'a.csv', 'input,output\na,b\0c and some more words', /Row 2: .*NUL/],
  ['a cell too long', 'a.csv', `input,output\na,${'x'.repeat(40_000)}`, /Row 2: .*40,000 characters/],
  [
    'a damaged character',
    'a.csv',
    Buffer.concat([Buffer.from(CSV), Buffer.from([0xff]), Buffer.from('退货,好')]),
    /Row 3: .*damaged/,
  ],
  ['unknown headings', 'a.csv', 'foo,bar\nx,y', /columns are: foo, bar/],
  ['no question column', 'a.csv', '答案,价格\n可以,19.9', /columns are: 答案, 价格/],
  [
    'too many columns',
    'a.csv',
    `input,output,${Array.from({ length: 101 }, (_, at) => `c${at}`)}`,
    /at most 100 columns/,
  ],
  ['an endless row', 'a.csv', `input,output\n${','.repeat(20_000)}`, /Row 2: it has more than 100 cells/],
  ['nothing', 'a.csv', '\n', /empty/],
  ['a broken line', 'a.jsonl', '{"input":"a"}\n\n{"input":}\n{"input":"b"}', /Row 3: it is not valid JSON/],
  ['a broken first line', 'a.jsonl', '{"input":"a"\n{"input":"b"}', /Row 1: it is not valid JSON/],
  ['a stray word', 'a.json', '[\n{"input":"aaaaaaaaaaaa"},\n{"input":oops},\n{"input":"bbbbbbbbbbbb"}\n]', /Row 3/],
  ['deep nesting', 'a.json', '['.repeat(100_000), /nests more than 64/],
  ['half a workbook', 'a.xlsx', workbook({ a: [['input']] }).slice(0, 200), /damaged/],
  ['an old workbook', 'a.xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as XLSX/],
])('refuses %s', (_, name, content, message) => expect(() => read(name, content)).toThrow(message));

describe('exports', () => {
  const columns = ['input', 'output', '__proto__', '=备注'];
  const pieces = [
    '=',
    '+',
    '-',
    '@',
    "'",
    '"',
    ',',
    ';',
    '\t',
    '\n',
    ' ',
    '\x01',
    '_x000D_',
    '&amp;',
    '<',
    '发票',
    '😀',
    '00420',
    '\uFFFD',
    '\uFEFF',
  ];
  const cell = fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((some) => some.join(''));
  const corpus = fc
    .array(fc.array(cell, { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 6 })
    .map((rows) =>
      rows.map((cells, at) => toRow(`r${at}`, Object.fromEntries(columns.map((name, index) => [name, cells[index]])))),
    );

  test.each(Object.keys(EXPORT_FORMATS))('%s imports as the same rows', (format) =>
    fc.assert(
      fc.asyncProperty(corpus, async (rows) => {
        const back = readTable(`a.${format}`, await EXPORT_FORMATS[format].write(columns, rows));
        expect(JSON.stringify(back)).toBe(JSON.stringify({ columns, rows }));
      }),
      { seed: 1, numRuns: format === 'xlsx' ? 40 : 200 },
    ),
  );

  test('no cell runs as a formula', async () => {
    const rows = [toRow('r1', { input: '=1+1', output: '-2;@x' })];
    const csv = EXPORT_FORMATS.csv.write(['input', 'output'], rows).toString();
    expect(csv).toBe(`\uFEFFinput,output,_id\r\n'=1+1,"'-2;@x",r1\r\n`);
    const [{ data }] = await readExcel(await EXPORT_FORMATS.xlsx.write(['input', 'output'], rows));
    expect(data[1]).toEqual(['=1+1', '-2;@x', 'r1']);
  });
});
