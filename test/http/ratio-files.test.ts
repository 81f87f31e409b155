import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cliIn } from '../support/cli.mjs';
import { ADMIN, PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'reins-ratios-')));
const AS_PERSON = `--email ${ADMIN.email}`;
const FILE = 'ratios/竞品.yaml';
const ROUTE = `/ratio-definitions/${encodeURIComponent('竞品')}`;
let reins, admin, cli;

beforeAll(async () => {
  reins = await startReins();
  ({ admin } = reins);
  const { key } = await reins.key({ scope: 'deploy' });
  const variables = { REINS_URL: reins.url, REINS_KEY: key, REINS_PASSWORD: PASSWORD };
  cli = cliIn(path.join(scratch, 'bot'), path.join(scratch, 'config'), variables);
});
afterAll(async () => {
  await reins?.stop();
  fs.rmSync(scratch, { recursive: true });
});

const promptText = (id, more = '') =>
  `id: ${id}\nmodel: { use: practice/nearest }\nmessages: [{ role: system, content: Be brief. }]\n${more}`;
const results = ({ files }) => Object.fromEntries(files.map(({ id, result }) => [id, result]));
const wordsOnServer = async () => (await ok(admin.get(ROUTE))).words;

test('check places the faults of ratio files, and knows their ids for a range', async () => {
  cli.write('prompts/shop.yaml', promptText('shop', 'ratios: { 竞品: { max: 0.1 }, refnud: { max: 0.1 } }\n'));
  cli.write('ratios/refund.yaml', 'name: Refunds\nwhen: replay == "a"\n');
  cli.write(FILE, '# Asked for by sales\nprompts: [shop, shpo]\nwords: [acme]\n');
  const { code, stdout } = await cli('check');
  expect([code, ...stdout.match(/^\S+: \w+:/gm).sort()]).toEqual([
    1,
    'prompts/shop.yaml:4:29: error:',
    'ratios/refund.yaml:2:7: error:',
    `${FILE}:2:17: warning:`,
  ]);
  fs.rmSync(cli.at('ratios/refund.yaml'));
  cli.edit('prompts/shop.yaml', ', refnud: { max: 0.1 }', '');
});

test('a key pushes all but the ratios, and a person pushes those before the prompts that name them', async () => {
  cli.write('prompts/plain.yaml', promptText('plain'));
  const byKey = await cli.json('push');
  expect([byKey.code, results(byKey)]).toEqual([1, { 竞品: 'refused', shop: 'refused', plain: 'created' }]);
  expect(byKey.files.find(({ type }) => type === 'ratio').message).toContain('reins push --email');

  const { code, stderr } = await cli(`push ${AS_PERSON}`);
  expect([code, stderr]).toEqual([0, expect.stringContaining('Did you mean "shop"')]);
  cli.edit(FILE, 'sales', 'the sales team');
  expect(await cli.json('push')).toMatchObject({ code: 0, changed: 0 });
});

test("an edit in the panel is never overwritten, and merges into the file's own layout", async () => {
  await ok(admin.put(ROUTE, { prompts: ['shop'], words: ['acme', 'globex'] }));
  cli.edit(FILE, '[acme]', '[acme, initech]');
  expect((await cli('diff')).stdout).toContain('+words: [acme, initech]');
  expect(results(await cli.json(`push ${AS_PERSON}`)).竞品).toBe('clash');
  expect(results(await cli.json('pull')).竞品).toBe('merged');
  expect(cli.read(FILE)).toContain('# Asked for by the sales team');
  expect(results(await cli.json(`push ${AS_PERSON}`)).竞品).toBe('updated');
  expect(await wordsOnServer()).toEqual(['acme', 'globex', 'initech']);
});

test('a job that commits no lock can push one commit after another, but not over a revert in the panel', async () => {
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: cli.folder });
  git('init', '--quiet');
  const lock = cli.read('reins.lock');
  for (const word of ['first', 'second']) {
    cli.write(FILE, `words: [${word}]\n`);
    cli.write('reins.lock', lock);
    git('add', '.');
    git('commit', '--quiet', '--message', word);
    expect((await cli(`push ${AS_PERSON}`)).code).toBe(0);
  }
  expect(await wordsOnServer()).toEqual(['second']);

  await ok(admin.put(ROUTE, { words: ['first'] }));
  cli.write('reins.lock', lock);
  await cli(`push ${AS_PERSON}`);
  expect(await wordsOnServer()).toEqual(['first']);
  await cli('pull');
});

test('an export carries the ratios, and a watch is removed only when asked', async () => {
  await cli('export all.zip');
  fs.rmSync(cli.at(FILE));
  expect(results(await cli.json(`push ${AS_PERSON}`)).竞品).toBe('skipped');
  expect(results(await cli.json(`push --prune ${AS_PERSON}`)).竞品).toBe('deleted');
  expect((await admin.get(ROUTE)).status).toBe(404);

  const form = new FormData();
  form.set('file', new File([fs.readFileSync(cli.at('all.zip'))], 'all.zip'));
  expect((await ok(admin.post('/imports', form))).items).toContainEqual(
    expect.objectContaining({ kind: 'ratio', id: '竞品', outcome: 'created' }),
  );
  expect(results(await cli.json('pull')).竞品).toBe('created');
  expect(cli.read(FILE)).toBe('worse: up\nwords:\n  - first\n');
});
