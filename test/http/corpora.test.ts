import iconv from 'iconv-lite';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, savePrompt, upload } from '../support/ship.mjs';

let reins;
let li;
let wang;
beforeAll(async () => {
  reins = await startReins();
  [li, wang] = await Promise.all([reins.as('business', '李娜'), reins.as('business', '王强')]);
});
afterAll(() => reins.stop());

const at = (id, rest = '') => `/corpora/${encodeURIComponent(id)}${rest}`;
const csv = (text) => new File([text], 'rows.csv');
const rowsOf = async (id, query = '') => (await ok(li.get(at(id, `/rows?limit=1000${query}`)))).items;
const outputsOf = async (id) => (await rowsOf(id)).map(({ output }) => output);
const numbered = (count) => Array.from({ length: count }, (_, n) => ({ input: `问题 ${n}`, output: `${n}` }));
const answer = (who, id, base, { _id }, output) =>
  who.patch(at(id, '/rows'), { base, update: [{ _id, cells: { output } }] });

test('every encoding and format of the same rows has one fingerprint', async () => {
  const text = 'input,output\n能开发票吗,可以\n';
  const files = [csv(iconv.encode(text, 'gb18030')), csv(text), csv(`\uFEFF${text}`)];
  const { fingerprint } = await saveCorpus(li, '售后/退款', [{ output: '可以', input: '能开发票吗', _id: 'mine' }]);
  for (const [id, file] of [
    ['__proto__', files[0]],
    ['a%2Fb', files[1]],
    ['售后/退款', files[2]],
  ]) {
    expect(await ok(upload(li, id, file))).toMatchObject({ fingerprint, revision: 1, rows: 1 });
    expect(await rowsOf(id)).toEqual([{ _id: expect.any(String), input: '能开发票吗', output: '可以' }]);
  }
});

test('export then import changes nothing, in every format', async () => {
  const rows = JSON.parse(String.raw`[
    {"input": "00420", "output": "19.90", "__proto__": "6120270102000314159"},
    {"input": "{\"size\":\"L\",\"tags\":[\"a\",\"b\"]}", "output": "两\n行", "__proto__": ""},
    {"input": "=1+1", "output": "'=2", "__proto__": " "}]`);
  const { fingerprint } = await saveCorpus(li, 'typed', rows);
  for (const format of ['csv', 'xlsx', 'jsonl']) {
    const file = new File([await ok(li.get(at('typed', `/export?format=${format}`)))], `typed.${format}`);
    expect(await ok(upload(li, 'typed', file))).toMatchObject({ fingerprint, revision: 1 });
  }
  expect(JSON.stringify((await rowsOf('typed')).map(({ _id, ...cells }) => cells))).toBe(JSON.stringify(rows));
});

test('a refused import names its cause and changes nothing', async () => {
  await saveCorpus(li, 'kept', numbered(2));
  const refusals = [
    [csv('input,output\na,b\n"c'), {}, 422, /Row 3/],
    [csv('text,label\na,b'), { input: 'question' }, 422, /no column "question".*text, label/],
    [csv('input,output\n'), {}, 422, /no rows/],
    [csv('input,output\na,b'), { kind: 'cases' }, 409, /holds examples/],
  ];
  for (const [file, fields, status, detail] of refusals)
    expect((await upload(li, 'kept', file, fields)).body).toMatchObject({
      status,
      detail: expect.stringMatching(detail),
    });
  expect((await upload(await reins.as('viewer'), 'kept', csv('input\na'))).status).toBe(403);
  expect((await ok(li.get(at('kept')))).revision).toBe(1);
});

test('a preview saves nothing, and a re-import keeps the ids', async () => {
  await ok(upload(li, 'again', csv('问题,答案\n退货的运费谁承担,我们\n在吗,在\n旧的,删')));
  const ids = (await rowsOf('again')).map(({ _id }) => _id);
  const file = csv('标题\n\n问题,答案\n新的,加\n退货的运费谁承担,商家\n在吗,在');
  const form = new FormData();
  form.set('file', file);
  const counts = { added: 1, changed: 1, removed: 1 };
  expect(await ok(li.post(at('again', '/import/preview'), form))).toMatchObject({
    ...counts,
    header: 3,
    input: '问题',
    output: '答案',
  });
  expect(await ok(upload(li, 'again', file))).toMatchObject({ ...counts, revision: 2 });
  expect((await rowsOf('again')).slice(1).map(({ _id }) => _id)).toEqual(ids.slice(0, 2));
  for (const q of ['运费', '运']) expect(await rowsOf('again', `&q=${q}`)).toMatchObject([{ output: '商家' }]);
});

test('a stale save merges, unless it clashes: then it shows both sides', async () => {
  await saveCorpus(li, 'shared', numbered(3));
  const [first, second, third] = await rowsOf('shared');
  await ok(answer(li, 'shared', 1, first, '李'));
  await ok(answer(wang, 'shared', 1, second, '王'));
  const clash = await answer(wang, 'shared', 1, first, '王');
  expect(clash.status).toBe(409);
  expect(clash.body.values.clashes).toMatchObject([
    { base: { output: '0' }, theirs: { output: '李' }, yours: { output: '王' } },
  ]);
  expect((await wang.patch(at('shared', '/rows'), { base: 1, remove: [first._id] })).status).toBe(409);
  expect((await wang.patch(at('shared', '/rows'), { remove: [third._id] })).status).toBe(422);

  await ok(upload(wang, 'shared', csv('input,output\n问题 0,0\n问题 1,1\n问题 2,文件\n问题 3,新'), { base: 1 }));
  expect((await upload(wang, 'shared', csv('input,output\n问题 0,文件'), { base: 1 })).status).toBe(409);
  expect(await outputsOf('shared')).toEqual(['李', '王', '文件', '新']);
});

test('of saves at the same moment, all on different rows are kept, and one on the same row', async () => {
  await saveCorpus(li, 'race', numbered(7));
  const [contested, ...others] = await rowsOf('race');
  const replies = await Promise.all([
    ...['a', 'b', 'c'].map((output) => answer(li, 'race', 1, contested, output)),
    ...others.map((row) => answer(wang, 'race', 1, row, 'mine')),
  ]);
  expect(
    replies
      .slice(0, 3)
      .map(({ status }) => status)
      .sort(),
  ).toEqual([200, 409, 409]);
  expect((await outputsOf('race')).slice(1)).toEqual(Array(6).fill('mine'));
  expect((await ok(li.get(at('race')))).revision).toBe(8);
});

test('an edit stores about one page, and gives the fingerprint that importing the result would', async () => {
  const rows = numbered(4000);
  await saveCorpus(li, 'large', rows);
  const firstPage = await ok(li.get(at('large', '/rows?limit=1000')));
  const ids = firstPage.items.map(({ _id }) => _id);
  const cells = { input: '新', output: '' };
  const steps = [
    [{ update: [{ _id: ids[900], cells }] }, () => rows.splice(900, 1, cells)],
    [{ add: [{ cells, after: ids[500] }] }, () => rows.splice(501, 0, cells)],
    [{ remove: [ids[3]] }, () => rows.splice(3, 1)],
    [{ add: [{ cells }] }, () => rows.push(cells)],
  ];
  const pages = async () => (await reins.sql('SELECT count(*)::int AS n FROM "CorpusPage"'))[0].n;
  for (const [index, [edits, mirror]] of steps.entries()) {
    const before = await pages();
    const { fingerprint } = await ok(li.patch(at('large', '/rows'), { base: index + 1, ...edits }));
    expect((await pages()) - before).toBeLessThanOrEqual(2);
    mirror();
    expect((await saveCorpus(li, 'mirror', rows)).fingerprint).toBe(fingerprint);
  }
  expect((await rowsOf('large', `&cursor=${firstPage.next}`))[0].output).toBe('1000');
});

test('a diff says who changed each row, and any revision can be restored', async () => {
  const original = await saveCorpus(li, 'history', numbered(3));
  const [first, second] = await rowsOf('history');
  await ok(answer(wang, 'history', 1, first, '改'));
  const latest = await ok(li.patch(at('history', '/rows'), { base: 2, remove: [second._id], note: '过时了' }));
  expect(await ok(li.get(at('history', `/diff?from=${original.fingerprint}&to=${latest.fingerprint}`)))).toMatchObject({
    changed: 1,
    removed: 1,
    items: [
      { before: { output: '0' }, after: { output: '改' }, author: '王强', revision: 2 },
      { _id: second._id, author: '李娜', revision: 3 },
    ],
  });
  const { items } = await ok(li.get(at('history', `/rows/${first._id}/history`)));
  expect(items.map(({ author }) => author)).toEqual(['王强', '李娜']);

  expect((await li.post(at('history', '/restore'), { revision: 1, base: 2 })).status).toBe(409);
  expect(await ok(li.post(at('history', '/restore'), { revision: 1, base: 3 }))).toMatchObject({
    fingerprint: original.fingerprint,
    revision: 4,
  });
  expect((await ok(li.get(at('history', '/revisions?limit=2')))).items).toMatchObject([
    { origin: 'restore' },
    { note: '过时了' },
  ]);
});

test('a column comes with its first cell and goes with its last', async () => {
  await saveCorpus(li, 'columns', numbered(2));
  const [{ _id }] = await rowsOf('columns');
  for (const [base, topic, columns] of [
    [1, '售后', ['input', 'output', 'topic']],
    [2, '', ['input', 'output']],
  ]) {
    await ok(li.patch(at('columns', '/rows'), { base, update: [{ _id, cells: { topic } }] }));
    expect((await ok(li.get(at('columns')))).columns).toEqual(columns);
  }
});

test('an import in the background is a job that ends with its result or its problem', async () => {
  async function finished(text) {
    const form = new FormData();
    form.set('file', csv(text));
    form.set('mode', 'append');
    const { status, body } = await li.post(at('queued', '/import'), form, { prefer: 'respond-async' });
    expect(status).toBe(202);
    await expect.poll(async () => (await ok(li.get(body.url))).percent).toBe(100);
    return ok(li.get(body.url));
  }
  expect(await finished('q,a\nx,y')).toMatchObject({ state: 'done', result: { rows: 1 } });
  expect(await finished('q,a\nx,y')).toMatchObject({ state: 'done', result: { rows: 2, revision: 2 } });
  expect(await finished('q,a\n"x')).toMatchObject({ state: 'failed', problem: { code: 'broken_row' } });
  expect(await reins.sql('SELECT 1 FROM "CorpusImportPart"')).toEqual([]);
});

test('comments make no revision, and a corpus in use cannot be deleted', async () => {
  await saveCorpus(li, 'used', numbered(1));
  const [{ _id }] = await rowsOf('used');
  const { id } = await ok(wang.post(at('used', '/comments'), { row: _id, text: '请确认' }));
  expect((await ok(li.get(at('used', '/comments?open=true')))).items).toMatchObject([{ author: '王强', rowId: _id }]);
  await ok(li.patch(at('used', `/comments/${id}`), { resolved: true }));
  expect((await ok(li.get(at('used', '/comments?open=true')))).items).toEqual([]);

  const prompt = { id: 'user', model: { use: 'practice/nearest' }, messages: [{ role: 'system', content: 'Hi' }] };
  await savePrompt(li, { ...prompt, examples: { corpus: 'used' } });
  expect((await ok(li.get('/corpora?prompt=user'))).items).toMatchObject([{ id: 'used', revision: 1 }]);
  expect((await li.delete(at('used'))).body.code).toBe('in_use');
  await savePrompt(li, prompt);
  await ok(li.delete(at('used')));
  expect((await li.get(at('used', '/rows'))).status).toBe(404);
  expect(await ok(li.post('/corpora', { id: 'used', kind: 'cases' }))).toMatchObject({ revision: 2, rows: 0 });
});
