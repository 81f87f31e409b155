import { afterAll, beforeAll, expect, test } from 'vitest';
import { startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { saveCorpus, upload } from '../support/ship.mjs';

let reins;
beforeAll(async () => {
  reins = await startReins();
});
afterAll(() => reins.stop());

test('imports', async () => {
  await saveCorpus(reins.admin, 'a', [{ input: 'x', output: 'y' }]);
  await ok(upload(reins.admin, 'a', new File(['id,text,intent\n1,x,z\n'], 'a.csv')));
  expect((await ok(reins.admin.get('/corpora/a/rows'))).items).toMatchObject([{ input: 'x', output: 'z', id: '1' }]);
});
