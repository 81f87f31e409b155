import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import Papa from 'papaparse';
import readExcel from 'read-excel-file/node';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import writeExcel from 'write-excel-file/node';
import { cliIn } from '../support/cli.mjs';
import { ADMIN, PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, ship, upload } from '../support/ship.mjs';

let reins;
let li;
let wang;
beforeAll(async () => {
  reins = await startReins();
  [li, wang] = await Promise.all([reins.as('business', '李娜'), reins.as('business', '王强')]);
});
afterAll(() => reins.stop());

const csvOf = (table) => Papa.unparse(table);
/** Other programs than ours read and write the files, and keep nothing but the cells. */
const FORMATS = {
  csv: { read: (bytes) => Papa.parse(String(bytes), { skipEmptyLines: true }).data, write: csvOf },
  xlsx: {
    read: async (bytes) => (await readExcel(bytes))[0].data.map((cells) => cells.map((cell) => cell ?? '')),
    write: (table) => writeExcel(table.map((cells) => cells.map((value) => ({ value, type: String })))).toBuffer(),
  },
  jsonl: {
    read(bytes) {
      const records = String(bytes).trim().split('\n').map(JSON.parse);
      const { _id, _revision, ...cells } = records[0];
      const keys = [...Object.keys(cells), '_id', '_revision'];
      return [keys, ...records.map((record) => keys.map((key) => record[key]))];
    },
    write: ([keys, ...rows]) =>
      rows.map((cells) => JSON.stringify(Object.fromEntries(keys.map((key, at) => [key, cells[at]])))).join('\n'),
  },
};

let corpora = 0;
/** A corpus of the questions q0, q1, …, with the steps that people take on it. */
async function start(rows = [0, 1, 2].map((n) => ({ input: `q${n}`, output: `a${n}` }))) {
  const id = `faq${corpora++}`;
  const path = `/corpora/${id}`;
  await saveCorpus(li, id, rows);
  const saved = async () => (await ok(li.get(`${path}/rows`))).items;
  const idOf = async (input) => (await saved()).find((row) => row.input === input)._id;
  const edit = async (edits) => ok(wang.patch(`${path}/rows`, { base: (await ok(li.get(path))).revision, ...edits }));
  return {
    id,
    path,
    saved,
    idOf,
    edit,
    texts: async () => (await saved()).map(({ _id, ...cells }) => Object.values(cells).join(' ').trim()),
    change: async (input, cells) => edit({ update: [{ _id: await idOf(input), cells }] }),
    add: (input) => edit({ add: [{ cells: { input, output: 'his' } }] }),
    open: async (format = 'csv', query = '') =>
      FORMATS[format].read(await ok(li.get(`${path}/export?format=${format}${query}`))),
    send: (table, { name = 'work.csv', who = li, ...fields } = {}) =>
      upload(who, id, new File([csvOf(table)], name), fields),
  };
}

const isBetweenTwo = ({ base, theirs, yours }) =>
  base && theirs && yours
    ? ['input', 'output', 'note'].some((column) => new Set([base[column], theirs[column], yours[column]]).size === 3)
    : !isDeepStrictEqual(base, theirs);

const ROWS = 6;
const Step = fc.record({
  who: fc.constantFrom('she', 'she', 'he', 'import'),
  what: fc.constantFrom('input', 'output', 'output', 'note', 'add', 'remove', 'takeBack'),
  row: fc.nat(20),
  keep: fc.constantFrom('yours', 'theirs'),
});

test("export, edit and import, with a colleague's saves in between and any file name, loses nobody's edit", async () => {
  const story = fc.record({
    format: fc.constantFrom(...Object.keys(FORMATS)),
    language: fc.constantFrom('en', 'zh'),
    name: fc.oneof(fc.constantFrom('副本 最终版(2)', 'faq.r2', 'Book1'), fc.stringMatching(/^[\w .()-]{1,12}$/)),
    steps: fc.array(Step, { minLength: 6, maxLength: 16 }),
  });
  const seen = { clashes: 0, imports: 0 };
  await fc.assert(
    fc.asyncProperty(story, async ({ format, language, name, steps }) => {
      // The model knows rows by a key that no step changes: the start of the input.
      const keyOf = (cells) => cells[0].split('~')[0];
      const tableOf = (rows) => new Map(rows.map((cells) => [keyOf(cells), cells.slice(0, 3)]));
      const corpus = await start(
        Array.from({ length: ROWS }, (_, n) => ({ input: `q${n}`, output: `a${n}`, note: 'n' })),
      );
      const [headings, ...file] = await corpus.open(format, `&language=${language}`);
      const exported = tableOf(file);
      let [imported, expected] = [tableOf(file), tableOf(file)];
      const last = { who: 'import', keep: 'yours' };

      for (const [at, { who, what, row, keep }] of [...steps, last].entries()) {
        const column = ['input', 'output', 'note'].indexOf(what);
        const text = (cells) => (column ? `${who}${at}` : `${keyOf(cells)}~${who}${at}`);
        const fresh = [`new${at}`, `answer${at}`, 'n'];
        if (who === 'she') {
          const cells = file[row % file.length];
          // A new row has no id, and is known again by its question or else its answer.
          const isBeyondRecognition =
            !cells[3] && column < 2 && imported.get(keyOf(cells))?.[1 - column] !== cells[1 - column];
          if (column >= 0 && !isBeyondRecognition) cells[column] = text(cells);
          if (what === 'add') file.splice(row % file.length, 0, [...fresh, '', '']);
          if (what === 'remove' && file.filter((other) => other[3]).length > 2) file.splice(row % file.length, 1);
          if (what === 'takeBack') cells.splice(0, 3, ...(exported.get(keyOf(cells)) ?? cells.slice(0, 3)));
        } else if (who === 'he') {
          const cells = [...expected.values()][row % expected.size];
          if (column >= 0 && cells) {
            await corpus.change(cells[0], { [what]: text(cells) });
            expected.set(keyOf(cells), cells.with(column, text(cells)));
          } else if (what === 'remove' && cells) {
            await corpus.edit({ remove: [await corpus.idOf(cells[0])] });
            expected.delete(keyOf(cells));
          } else {
            await corpus.edit({ add: [{ cells: { input: fresh[0], output: fresh[1], note: 'n' } }] });
            expected.set(fresh[0], fresh);
          }
        } else {
          const mine = tableOf(file);
          let clashes = 0;
          for (const key of new Set([...imported.keys(), ...mine.keys()])) {
            const [was, yours, theirs] = [imported, mine, expected].map((side) => side.get(key));
            if (`${was}` === `${yours}` || `${yours}` === `${theirs}`) continue;
            const clashing = (index) => new Set([was[index], yours[index], theirs[index]]).size === 3;
            const isShared = was && yours && theirs;
            const isClash = isShared ? [0, 1, 2].some(clashing) : `${was}` !== `${theirs}`;
            const wins = (index) => yours[index] !== was[index] && (keep === 'yours' || !clashing(index));
            clashes += Number(isClash);
            if (isShared)
              expected.set(
                key,
                theirs.map((cell, index) => (wins(index) ? yours[index] : cell)),
              );
            else if (!isClash || keep === 'yours') yours ? expected.set(key, yours) : expected.delete(key);
          }
          const bytes = new File([await FORMATS[format].write([headings, ...file])], `${name}.${format}`);
          const reply = await upload(li, corpus.id, bytes);
          // She is also asked when her file could be a second copy, and says that it is none.
          const asked = reply.body.values?.clashes ?? [];
          const doubts = asked.filter((clash) => !isBetweenTwo(clash)).map(({ _id }) => _id);
          expect([reply.status, asked.length - doubts.length]).toEqual([asked.length ? 409 : 200, clashes]);
          const except = keep === 'theirs' ? doubts.join() : '';
          if (asked.length) await ok(upload(li, corpus.id, bytes, { keep, except }));
          expect((await corpus.texts()).sort()).toEqual([...expected.values()].map((cells) => cells.join(' ')).sort());
          imported = mine;
          seen.clashes += clashes;
          seen.imports++;
        }
      }
    }),
    { seed: 5, numRuns: 40 },
  );
  expect(seen.clashes).toBeGreaterThan(3);
  expect(seen.imports).toBeGreaterThan(80);
}, 240_000);

describe('the same working file, imported again', () => {
  test.each(['work.csv', '最终版.csv'])('as %s with a typo fixed, gives one corrected row', async (name) => {
    const corpus = await start();
    const table = await corpus.open();
    table[1][1] = 'tpyo';
    await corpus.add('q3');
    await ok(corpus.send([...table, ['mine', 'tpyo']]));
    table[1][1] = 'typo';
    expect(await ok(corpus.send([...table, ['mine', 'typo']], { name }))).toMatchObject({ added: 0, changed: 2 });
    expect(await corpus.texts()).toEqual(['q0 typo', 'q1 a1', 'q2 a2', 'q3 his', 'mine typo']);
  });

  test('under a new name, takes back the row that it had added', async () => {
    const corpus = await start();
    const table = await corpus.open();
    table[1][1] = 'hers';
    await ok(corpus.send([...table, ['mine', 'x']]));
    await ok(corpus.send(table, { name: 'v2.csv' }));
    expect(await corpus.texts()).toEqual(['q0 hers', 'q1 a1', 'q2 a2']);
  });

  test('is not confused with a second copy, a second export, or a colleague who was sent the export', async () => {
    const corpus = await start();
    const [table, again] = [await corpus.open(), await corpus.open()];
    const edited = (rows, at, text) => rows.with(at, rows[at].with(1, text));
    await ok(corpus.send(edited(table, 1, 'first')));
    await ok(corpus.send(edited(table, 2, 'copy'), { name: 'copy.csv' }));
    await ok(corpus.send([...again, ['again', 'x']]));
    await ok(corpus.send(edited(table, 3, 'sent'), { who: wang }));
    expect(await corpus.texts()).toEqual(['q0 first', 'q1 copy', 'q2 sent', 'again x']);
    expect((await corpus.send(edited(table, 1, 'other'), { who: wang })).status).toBe(409);
  });
});

describe('a second copy of an export', () => {
  async function twoCopies(first, second, name) {
    const corpus = await start([0, 1, 2].map((n) => ({ input: `q${n}`, output: `a${n}`, note: 'n' })));
    const table = await corpus.open();
    await ok(corpus.send(first(table)));
    return { corpus, send: (fields) => corpus.send(second(table), { name, ...fields }) };
  }
  const cell = (at, column, text) => (table) => table.with(at, table[at].with(column, text));
  const manyChanges = (table) => [...cell(1, 1, 'first')(table).slice(0, 3), ['mine', 'x', 'n']];

  test.each([
    ['theirs', ['q0 first n', 'q1 second n', 'mine x n']],
    ['yours', ['q0 a0 n', 'q1 second n', 'q2 a2 n']],
  ])("under the first one's name asks before it undoes that one's changes: %s", async (keep, texts) => {
    const { corpus, send } = await twoCopies(manyChanges, cell(2, 1, 'second'));
    expect((await send()).body).toMatchObject({ code: 'rows_clash', values: { count: 3 } });
    await ok(send({ keep }));
    expect(await corpus.texts()).toEqual(texts);
    await ok(send());
    expect(await corpus.texts()).toEqual(texts);
  });

  test('under another name adds its cell to a row that the first one changed', async () => {
    const { corpus, send } = await twoCopies(cell(1, 1, 'first'), cell(1, 2, 'second'), 'copy.csv');
    await ok(send());
    expect((await corpus.texts())[0]).toBe('q0 first second');
  });

  test('that changes nothing takes the first one back', async () => {
    const { corpus, send } = await twoCopies(manyChanges, (table) => table);
    await ok(send());
    expect(await corpus.texts()).toEqual(['q0 a0 n', 'q1 a1 n', 'q2 a2 n']);
  });
});

test.each(['ID', '编号'])('the ids are still read under the heading %s', async (heading) => {
  const corpus = await start();
  const table = await corpus.open();
  await corpus.change('q1', { output: 'his' });
  table[0][2] = heading;
  table[1].splice(0, 2, 'new question', 'new answer');
  expect(await ok(corpus.send([...table, ['mine', 'x']]))).toMatchObject({ added: 1, changed: 1, removed: 0 });
  expect(await corpus.texts()).toEqual(['new question new answer', 'q1 his', 'q2 a2', 'mine x']);
  expect((await ok(li.get(corpus.path))).columns).toEqual(['input', 'output']);
});

test.each([
  ['under its own name', (id) => ({ name: `${id}.r2 (1).csv` })],
  ['under any name', () => ({ name: '最终版.csv' })],
  ['with its revision stated', () => ({ base: 2 })],
])("an export of version 0.1, which has no stamp, keeps a colleague's work %s", async (_, fields) => {
  const corpus = await start();
  await corpus.change('q2', { output: 'before' });
  const table = await corpus.open('csv', '&plain=true');
  expect(table[0]).toEqual(['input', 'output', '_id']);
  await corpus.change('q1', { output: 'his' });
  await corpus.add('q3');
  for (const text of ['tpyo', 'typo']) {
    table[1][1] = text;
    await ok(corpus.send([...table, ['mine', text]], fields(corpus.id)));
    expect(await corpus.texts()).toEqual([`q0 ${text}`, 'q1 his', 'q2 before', 'q3 his', `mine ${text}`]);
  }
});

test('a program that imports its own table, with its own ids, can change a value back', async () => {
  const table = (output) => [{ _id: 'price', input: 'price', output }];
  const corpus = await start(table('10'));
  for (const [day, output] of ['12', '10', '12', '10'].entries()) {
    await ok(upload(li, corpus.id, new File([JSON.stringify(table(output)[0])], `day-${day}.jsonl`)));
    expect(await corpus.texts()).toEqual([`price ${output}`]);
  }
});

test("a person's own sheet, resumed, brings only what changed since its last import", async () => {
  const corpus = await start();
  const sheet = (answer) => [
    ['问题', '答案'],
    ['q0', answer],
    ['q1', 'a1'],
  ];
  await ok(corpus.send(sheet('tpyo')));
  await corpus.change('q1', { output: 'his' });
  await ok(corpus.send(sheet('typo'), { resume: true }));
  expect(await corpus.texts()).toEqual(['q0 typo', 'q1 his']);
  await ok(corpus.send(sheet('typo')));
  expect(await corpus.texts()).toEqual(['q0 typo', 'q1 a1']);
});

test('a preview shows both sides of a clash, and a choice holds only for what was seen', async () => {
  const corpus = await start();
  const table = await corpus.open();
  for (const cells of table.slice(1)) cells[1] = 'hers';
  await corpus.change('q0', { output: 'his' });
  await corpus.change('q1', { output: 'his' });
  const form = new FormData();
  form.set('file', new File([csvOf(table)], 'a.csv'));
  const preview = await ok(li.post(`${corpus.path}/import/preview`, form));
  expect(preview).toMatchObject({ madeFrom: 1, base: 3, isBehind: true, clashCount: 2, changed: 1 });
  expect(preview.columns.map(({ name }) => name)).toEqual(['input', 'output']);
  expect(preview.clashes[0]).toMatchObject({
    base: { output: 'a0' },
    theirs: { output: 'his' },
    yours: { output: 'hers' },
  });

  await corpus.change('q1', { output: 'his again' });
  const choice = { keep: 'yours', except: await corpus.idOf('q0') };
  expect((await corpus.send(table, { ...choice, seen: 3 })).body.values).toMatchObject({ count: 1, revision: 4 });
  await ok(corpus.send(table, { ...choice, seen: 4 }));
  expect(await corpus.texts()).toEqual(['q0 his', 'q1 hers', 'q2 hers']);
});

test('the stamp outranks a base, and only overwrite replaces later saves', async () => {
  const corpus = await start();
  const table = await corpus.open();
  await corpus.add('q3');
  expect(await ok(corpus.send(table, { base: 2 }))).toMatchObject({ revision: 2, rows: 4 });
  for (const [text, overwrite] of [
    ['tpyo', true],
    ['typo', false],
  ]) {
    table[1][1] = text;
    await ok(corpus.send(table, { overwrite }));
    expect(await corpus.texts()).toEqual([`q0 ${text}`, 'q1 a1', 'q2 a2']);
  }
});

test("another corpus's export replaces the rows, and a deleted one's fills its namesake", async () => {
  const [one, other] = [await start(), await start([{ input: 'x', output: 'y' }])];
  const table = await one.open();
  await ok(other.send(table));
  await ok(li.delete(one.path));
  await ok(li.post('/corpora', { id: one.id, kind: 'examples' }));
  await one.add('q3');
  await ok(one.send(table));
  expect(await other.texts()).toEqual(['q0 a0', 'q1 a1', 'q2 a2']);
  expect(await one.texts()).toEqual(['q3 his', 'q0 a0', 'q1 a1', 'q2 a2']);
});

test('a file keeps its order, its copied rows and its deleted columns through a merge', async () => {
  const corpus = await start([0, 1].map((n) => ({ input: `q${n}`, output: `a${n}`, old: 'x' })));
  const [headings, first, second] = (await corpus.open()).map((cells) => cells.toSpliced(2, 1));
  await corpus.change('q0', { output: 'his' });
  await ok(corpus.send([headings, second, first.with(0, 'copy'), first]));
  expect(await corpus.texts()).toEqual(['q1 a1', 'copy a0', 'q0 his']);
  expect((await ok(li.get(corpus.path))).columns).toEqual(['input', 'output']);
});

test.each([
  ['csv', '6.12027E+18'],
  ['xlsx', '6120270102000310000'],
])('what Excel rewrites by opening a CSV is no edit, once saved as %s', async (format, long) => {
  const outputs = ['00420', '19.90', '6120270102000314159', '2026-03-05', '0.50'];
  const corpus = await start(outputs.map((output, n) => ({ input: `q${n}`, output })));
  const table = await corpus.open();
  for (const [at, text] of ['420', '19.9', long, '2026/3/5', '0.6'].entries()) table[at + 1][1] = text;
  await ok(upload(li, corpus.id, new File([await FORMATS[format].write(table)], `a.${format}`)));
  expect((await corpus.saved()).map(({ output }) => output)).toEqual(outputs.with(4, '0.6'));
});

test.each(['csv', 'xlsx'])('a Chinese reader gets a %s headed in Chinese, which imports again', async (format) => {
  const history = JSON.stringify([{ role: 'user', content: '在吗' }]);
  for (const [cells, headings] of [
    [{ history, 答案: '=另一列' }, ['问题', '回答', '前文对话', '答案', '行编号（勿改）']],
    [{ 问题: '同名的列' }, ['input', 'output', '问题', '_id']],
  ]) {
    const corpus = await start([{ input: '包邮吗', output: '包邮', ...cells }]);
    const bytes = await ok(li.get(`${corpus.path}/export?format=${format}`, { 'accept-language': 'zh-CN' }));
    expect((await FORMATS[format].read(bytes))[0].slice(0, -1)).toEqual(headings);
    const { fingerprint } = await ok(li.get(corpus.path));
    for (const id of [corpus.id, `${corpus.id}-copy`])
      expect(await ok(upload(li, id, new File([bytes], 'a')))).toMatchObject({ revision: 1, fingerprint });
  }
});

test("text in the stamp's column is refused by its row", async () => {
  const corpus = await start();
  const { body } = await corpus.send([...(await corpus.open()), ['q', 'a', '', 'a note']]);
  expect(body).toMatchObject({ code: 'broken_row', values: { row: 5 } });
});

test('a working file does not bring back a row that was erased for privacy, and is not kept with it', async () => {
  const corpus = await start();
  const messages = [{ role: 'system', content: 'Hi' }];
  await ship(reins.admin, { id: 'bot', model: { use: 'practice/nearest' }, messages, examples: corpus.id });
  const turn = { model: 'bot', user: 'zed', messages: [{ role: 'user', content: 'zed-words' }] };
  const { headers } = await (await reins.key()).post('/v1/chat/completions', turn);
  const add = [{ cells: { input: 'zed-words', output: 'ok' }, requestId: headers.get('x-request-id') }];
  await ok(reins.admin.patch(`${corpus.path}/rows`, { add }));
  const table = await corpus.open();
  await corpus.add('q3');
  table[1][1] = 'tpyo';
  await ok(corpus.send(table));
  await ok(reins.admin.post('/privacy/erase', { user: 'zed' }));

  table[1][1] = 'typo';
  await ok(corpus.send(table, { keep: 'yours' }));
  expect(await corpus.texts()).toEqual(['q0 typo', 'q1 a1', 'q2 a2', 'q3 his']);
  expect(await reins.sql(`SELECT key FROM "CorpusPage" WHERE rows LIKE '%zed-words%'`)).toEqual([]);
});

test("the CLI keeps a colleague's work, and shows both sides of a clash", async () => {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-sheets-'));
  onTestFinished(() => fs.rmSync(scratch, { recursive: true }));
  const cli = cliIn(path.join(scratch, 'work'), path.join(scratch, 'config'));
  await cli(['login', reins.url, '--email', ADMIN.email], { input: `${PASSWORD}\n` });
  const corpus = await start();
  await cli(['export', corpus.id, '--out', 'mine.csv']);
  cli.write('mine.csv', fs.readFileSync(cli.at('mine.csv'), 'utf8').replace(',a0,', ',hers,'));
  await corpus.change('q0', { output: 'his' });
  await corpus.add('q3');
  const command = ['import', 'mine.csv', '--corpus', corpus.id, '--mode', 'replace'];
  const { stdout, stderr } = await cli(command);
  expect(stdout).toMatch(/theirs +output: his\n +yours +output: hers/);
  expect(stderr).toContain('--keep yours');
  await cli([...command, '--keep', 'yours']);
  expect(await corpus.texts()).toEqual(['q0 hers', 'q1 a1', 'q2 a2', 'q3 his']);
  await cli([...command, '--overwrite']);
  expect(await corpus.texts()).toEqual(['q0 hers', 'q1 a1', 'q2 a2']);
});

test('an export without its answers asks before another column takes their place', async () => {
  const corpus = await start([{ input: 'q', output: 'a', topic: 'sales' }]);
  const table = (await corpus.open()).map((cells) => cells.toSpliced(1, 1));
  expect((await corpus.send(table)).body.code).toBe('missing_column');
});

test('saves to different cells of one row are both kept', async () => {
  const corpus = await start();
  await corpus.change('q0', { output: 'his' });
  const update = [{ _id: await corpus.idOf('q0'), cells: { input: 'hers', output: 'a0' } }];
  await ok(li.patch(`${corpus.path}/rows`, { base: 1, update }));
  expect((await corpus.texts())[0]).toBe('hers his');
});
