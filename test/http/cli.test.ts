import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { XMLParser } from 'fast-xml-parser';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startBot } from '../support/bot.mjs';
import { cliIn } from '../support/cli.mjs';
import { startReceiver } from '../support/receiver.mjs';
import { ADMIN, PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { releaseToProduction, savePrompt } from '../support/ship.mjs';

const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'reins-cli-')));
const config = path.join(scratch, 'config');
const folder = (name, variables?) => cliIn(path.join(scratch, name), config, variables);
const PERSON = { env: { REINS_PASSWORD: PASSWORD } };
let reins;

beforeAll(async () => {
  reins = await startReins();
  const login = await folder('.').json(['login', reins.url, '--email', ADMIN.email], { input: `${PASSWORD}\n` });
  expect(login).toEqual({ url: reins.url, project: 'default', environment: 'staging', code: 0 });
});
afterAll(async () => {
  await reins?.stop();
  fs.rmSync(scratch, { recursive: true });
});

const promptText = (id, more = '') =>
  `id: ${id}\nmodel: { use: practice/nearest }\nname: first\nmessages:\n  - role: system\n    content: Be brief.\n${more}`;
const saved = (id) => ok(reins.admin.get(`/prompts/${encodeURIComponent(id)}`));
const rowsOf = async (id) => (await ok(reins.admin.get(`/corpora/${id}/rows`))).items;
const results = ({ files }) => files.map(({ result }) => result);

async function editInPanel(id, from, to) {
  const { source, revision: base } = await saved(id);
  await ok(reins.admin.put(`/prompts/${encodeURIComponent(id)}`, { source: source.replace(from, to), base }));
}

describe('with no server', () => {
  test('help loads neither zod nor YAML, speaks Chinese, and a mistake exits with 2', async () => {
    const cli = folder('help');
    const { stderr, stdout } = await cli('--help', { env: { NODE_DEBUG: 'esm', LANG: 'zh_CN.UTF-8' } });
    expect(stdout).toContain('用法：');
    const loaded = [...new Set(stderr.match(/file:\/\/[^\s']+\/dist\/[^\s']+\.js/g))];
    const code = loaded.map((url) => fs.readFileSync(new URL(url), 'utf8')).join('');
    expect(code).toContain('node_modules/commander/');
    expect(code).not.toMatch(/node_modules\/(zod|yaml|hono|pg)\//);
    expect(await cli.json('pusj')).toMatchObject({ code: 2, error: { cause: expect.stringContaining('push') } });
  });

  test('check names the file, line and column of each fault', async () => {
    const cli = folder('check');
    cli.write(
      'prompts/a.yaml',
      promptText(
        'a',
        'examples: { corpus: ex }\nsafety_constraints:\n  - { type: prohibited_words, words: [包治百病] }\n',
      ),
    );
    cli.write('prompts/broken.yaml', promptText('broken', 'temprature: 1\n'));
    cli.write('prompts/lost.yaml', promptText('lost', 'cases: nowhere\n'));
    cli.write('prompts/misnamed.yaml', promptText('other'));
    cli.write('prompts/router.yaml', promptText('router', 'routing_rules: [{ condition: "true", target: broken }]\n'));
    cli.write('corpora/examples/ex.csv', '问题,答案\n在吗,"在的\n请讲"\n\n\u001b[2J有效吗,包治百病\n');
    cli.write('corpora/cases/bad.jsonl', '{"input":"a"}\n{"input":\n');
    const { code, stdout } = await cli('check');
    expect(code).toBe(1);
    expect(stdout.match(/^\S+: error/gm)).toEqual([
      'prompts/broken.yaml:7:1: error',
      'prompts/lost.yaml:7:1: error',
      'prompts/misnamed.yaml:1:5: error',
      'corpora/cases/bad.jsonl:2:1: error',
      'corpora/examples/ex.csv:5:1: error',
    ]);
    expect(stdout).toContain('\\u001b[2J有效吗');
    expect(await cli.json('check a --allow banned')).toMatchObject({ code: 0, prompts: 1, rows: 2 });
  });
});

test('a key is stored for its owner alone, and for its own server', async () => {
  expect(fs.statSync(path.join(config, 'credentials.json')).mode & 0o777).toBe(0o600);
  const other = reins.url.replace('127.0.0.1', 'localhost');
  const { key } = await reins.key({ scope: 'deploy' });
  const cli = folder('keys');
  const elsewhere = await cli.json(['status', '--url', other], { env: { REINS_URL: reins.url, REINS_KEY: key } });
  expect(elsewhere).toMatchObject({ code: 5, error: { code: 'not_logged_in' } });

  const own = cliIn(cli.folder, path.join(scratch, 'other-config'));
  expect(await own.json(['login', reins.url, '--email', ADMIN.email], { input: 'wrong' })).toMatchObject({ code: 5 });
  expect(await own.json(['login', reins.url], { input: key })).toMatchObject({ code: 0 });
  expect(await own.json('logout')).toMatchObject({ forgotten: 1 });
  expect(own.read('../other-config/credentials.json')).not.toContain(key);
});

test('from init to a served reply, a failing case, a replay and a rollback', async () => {
  const cli = folder('main');
  await cli('init');
  expect(JSON.parse(cli.read('reins.schema.json'))).toEqual(await ok(reins.session().get('/api/v1/prompt-schema')));
  expect(await cli.json('check --strict')).toMatchObject({ code: 0, diagnostics: [] });
  expect(results(await cli.json('push'))).toEqual(['created', 'created', 'created']);
  expect(await cli.json('test support')).toMatchObject({ code: 0, report: { candidate: { passed: 2 } } });
  const first = await cli.json('release support');
  expect(first).toMatchObject({ code: 0, state: 'live' });

  cli.edit('corpora/examples/support-examples.jsonl', '30 days', '<14> days');
  await cli('push');
  expect((await cli('test support --junit report.xml')).code).toBe(1);
  const { testsuite } = new XMLParser({ ignoreAttributes: false, htmlEntities: true }).parse(
    cli.read('report.xml'),
  ).testsuites;
  expect(testsuite).toMatchObject({ '@_tests': '3', '@_failures': '2' });
  expect(testsuite.testcase[0]['@_name']).toBe('regression');
  expect(testsuite.testcase[1]['system-out']).toContain('<14> days');
  const { prompts } = await cli.json('status support');
  expect(prompts).toMatchObject([{ live: { bundle: first.bundle }, behind: ['support-examples'] }]);

  const second = await cli.json('release support');
  const talk = ['Can I return an item?', 'Yes', 'Do you send invoices?'];
  const messages = talk.map((content, at) => ({ role: at % 2 ? 'assistant' : 'user', content }));
  const lone = { input: talk[2], output: 'An invoice comes by email with each order.' };
  cli.write('talks.jsonl', `${JSON.stringify({ messages })}\n${JSON.stringify(lone)}\n`);
  expect((await cli.json(`replay support talks.jsonl --email ${ADMIN.email}`, PERSON)).arms).toMatchObject([
    {
      arm: 'live',
      bundle: second.bundle,
      turns: 3,
      charted: 3,
      matched: { count: 1 },
      ratios: { emoji: { total: 3 } },
    },
  ]);
  for (const _ of ['once', 'again'])
    expect(await cli.json(`rollback support --release ${second.number}`)).toMatchObject({ live: { id: first.id } });
});

test('release shows what blocks it, and with --wait starts once people have signed', async () => {
  const [{ key }, business, engineer] = await Promise.all([
    reins.key({ scope: 'deploy', environment: 'production' }),
    reins.as('business'),
    reins.as('engineer'),
  ]);
  const cli = folder('production', { REINS_URL: reins.url, REINS_KEY: key });
  cli.write('prompts/signed.yaml', promptText('signed'));
  await cli('push');
  const blocked = await cli.json('release signed');
  expect(blocked).toMatchObject({ code: 4, blockers: [{ code: 'signatures' }] });
  const waiting = cli.start(['release', 'signed', '--wait']);
  await expect.poll(() => waiting.stdout, { timeout: 20_000 }).toContain('It still needs 1 business signature');
  for (const [as, person] of Object.entries({ business, engineer }))
    await ok(person.post(`/releases/${blocked.id}/signatures`, { as, digest: blocked.digest }));
  expect(await waiting.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('is live in production') });
});

describe('files and the panel', () => {
  test("neither side's edit of a prompt is overwritten", async () => {
    const [cli, id, file] = [folder('both'), '售后/退款', 'prompts/售后/退款.yaml'];
    cli.write(file, promptText(id));
    await cli('push');
    await editInPanel(id, 'first', 'from the panel');
    cli.edit(file, 'Be brief.', 'Be kind.');
    expect(await cli('push')).toMatchObject({ code: 3, stderr: expect.stringContaining(`reins pull --force ${file}`) });
    expect(results(await cli.json(['pull', file]))).toEqual(['merged']);
    await cli('push');
    expect((await saved(id)).source).toBe(promptText(id).replace('first', 'from the panel').replace('brief', 'kind'));

    await editInPanel(id, 'kind', 'theirs');
    cli.edit(file, 'kind', 'mine');
    expect((await cli(['pull', id])).code).toBe(3);
    expect((await cli(['diff', id])).stdout).toContain('-    content: Be theirs.\n+    content: Be mine.');

    const stranger = folder('never-pulled');
    stranger.write(file, promptText(id, 'version: mine\n'));
    expect((await stranger('push')).code).toBe(3);
    expect(results(await cli.json('push --force'))).toEqual(['updated']);
  });

  test('edits of different rows merge, and nothing is deleted unasked', async () => {
    const [cli, file] = [folder('rows'), 'corpora/knowledge/faq.csv'];
    cli.write(file, '问题,答案\r\n运费,00420\r\n发票,可以\r\n');
    await cli('push');
    const [{ _id }] = await rowsOf('faq');
    await ok(reins.admin.patch('/corpora/faq/rows', { base: 1, update: [{ _id, cells: { output: '=免费' } }] }));
    cli.edit(file, '可以', '电子发票');
    expect((await cli('push')).code).toBe(3);
    expect(results(await cli.json('pull faq'))).toEqual(['merged']);
    expect((await cli.json('diff faq')).files).toMatchObject([{ rows: { added: 0, changed: 1, removed: 0 } }]);
    await cli('push');
    expect((await rowsOf('faq')).map(({ output }) => output)).toEqual(['=免费', '电子发票']);
    const [latest] = (await ok(reins.admin.get('/corpora/faq/revisions'))).items;
    expect(latest).toMatchObject({ note: 'faq.csv', mark: expect.stringMatching(/^2-/) });

    fs.rmSync(cli.at(file));
    expect(results(await cli.json('push'))).toEqual(['skipped']);
    expect(results(await cli.json('push --prune'))).toEqual(['deleted']);
    expect((await reins.admin.get('/corpora/faq')).status).toBe(404);
  });

  test('CI pushes from fresh checkouts with a lock that lags, until somebody edits in the panel', async () => {
    const [repository, file] = [folder('repository'), 'prompts/ci.yaml'];
    const git = (...args) =>
      execFileSync(
        'git',
        ['-c', 'user.name=T', '-c', 'user.email=t@example.com', '-c', 'commit.gpgsign=false', ...args],
        { cwd: repository.folder, stdio: 'pipe', env: { ...process.env, GIT_COMMITTER_DATE: `${now + jobs} +0000` } },
      );
    let jobs = 0;
    const now = Math.ceil(Date.now() / 1000) + 600;
    async function commitAndPush(name, ...depth) {
      repository.write(file, promptText('ci').replace('first', name));
      git('add', '.');
      git('commit', '-m', name);
      git('clone', ...depth, `file://${repository.folder}`, `../job-${++jobs}`);
      return results(await folder(`job-${jobs}`).json('push'));
    }
    git('init');
    expect(await commitAndPush('one')).toEqual(['created']);
    expect(await commitAndPush('two')).toEqual(['updated']);
    expect(await commitAndPush('one', '--depth=1')).toEqual(['updated']);
    // A branch that lacks the later commits must not undo them.
    folder('job-2').edit(file, 'two', 'a branch');
    expect(await commitAndPush('three')).toEqual(['updated']);
    expect(results(await folder('job-2').json('push'))).toEqual(['clash']);
    // Nor must a shallow job that is run again, or one of another branch.
    folder('job-3').edit(file, 'one', 'again');
    expect(results(await folder('job-3', { CI: '1' }).json('push'))).toEqual(['clash']);
    git('checkout', '-b', 'feature');
    expect(await commitAndPush('feature', '--depth=1')).toEqual(['clash']);
    git('checkout', '-');
    const { items } = await ok(reins.admin.get('/prompts/ci/revisions'));
    expect(items.map(({ note }) => note)).toEqual([null, null, null, null]);
    await editInPanel('ci', 'brief', 'polite');
    expect(await commitAndPush('four', '--depth=1')).toEqual(['clash']);
  });

  test('push --watch puts each save live in staging, and outlives a broken one', async () => {
    const [cli, file] = [folder('watch'), 'prompts/watched.yaml'];
    const served = async () => (await reins.admin.get('/prompts/watched')).body.serving?.[0]?.revision;
    const patience = { timeout: 20_000 };
    cli.write(file, promptText('watched'));
    const watcher = cli.start(['push', '--watch']);
    try {
      await expect.poll(served, patience).toBe(1);
      cli.edit(file, 'name:', 'nmae:');
      await expect.poll(() => watcher.stderr, patience).toContain(`${file}:3:1`);
      cli.edit(file, 'nmae: first', 'name: second');
      await expect.poll(served, patience).toBe(2);
    } finally {
      watcher.kill();
    }
    const { code, prompts } = await cli.json('test');
    expect({ code, prompts }).toMatchObject({ code: 0, prompts: [{ prompt: 'watched', report: { smoke: true } }] });
    // A run afterwards never passes for the one that the release started with.
    expect((await ok(reins.admin.get(`/releases/${prompts[0].release.id}`))).sandbox.report).toBeNull();
  });

  test('a folder of prompt files needs no layout', async () => {
    const cli = folder('flat');
    cli.write('mine/first draft.yaml', promptText('flat'));
    cli.write('mine/compose.yaml', 'services: {}\n');
    expect((await cli.json('push mine')).files).toMatchObject([{ id: 'flat', result: 'created' }]);
    await editInPanel('flat', 'brief', 'kind');
    await cli(['pull', 'mine/first draft.yaml']);
    expect(cli.read('mine/first draft.yaml')).toContain('Be kind.');
  });
});

test('import and export a corpus and a project', async () => {
  const cli = folder('moving');
  cli.write('常见问题.csv', '问题,答案\n能开发票吗,可以\n');
  const { fingerprint } = await cli.json('import 常见问题.csv');
  expect(await cli.json('import 常见问题.csv')).toMatchObject({
    code: 2,
    error: { fix: expect.stringContaining('--mode') },
  });
  await cli('export 常见问题 --out copy.xlsx');
  expect(await cli.json('import copy.xlsx --corpus copy')).toMatchObject({ code: 0, fingerprint });
  expect(await cli.json('export')).toMatchObject({ file: cli.at('default.zip') });
  const { items } = await cli.json('import default.zip --preview');
  expect(items).toContainEqual(expect.objectContaining({ id: 'copy', outcome: 'unchanged', fingerprint }));

  cli.write('old/greet.prompt', '---\nmodel: other/model\n---\nGreet {{name}}.\n');
  cli.write('old/bad.prompt', '---\ntools: [lookup\n---\nHello\n');
  const { code, stdout } = await cli('import old');
  expect(code).toBe(1);
  expect(stdout).toMatch(/^created +prompt +greet/m);
  expect(stdout).toMatch(/^old\/bad\.prompt:\d+:\d+: refused/m);

  cli.write('evals/promptfooconfig.yaml', 'prompts:\n  - file://texts/*.txt\n  - file://../outside.txt\n');
  for (const name of ['evals/texts/ask.txt', 'evals/unnamed.txt', 'outside.txt']) cli.write(name, 'Ask {{q}}');
  const { items: drawn, notes } = await cli.json('import evals/promptfooconfig.yaml --preview');
  expect(drawn).toMatchObject([{ kind: 'prompt' }]);
  expect(notes.filter(({ kind }) => kind === 'refused')).toMatchObject([{ line: 3 }]);
});

test('import --langfuse fetches each version from that server, with its keys and not ours', async () => {
  const seen = new Set();
  const langfuse = http.createServer(({ url, headers }, response) => {
    seen.add(headers.authorization);
    const version = Number(new URL(url, reins.url).searchParams.get('version'));
    const list = { data: [{ name: 'hello', versions: [1, 2] }], meta: { totalPages: 1 } };
    response.end(
      JSON.stringify(version ? { name: 'hello', version, type: 'text', prompt: `Hello ${version}`, labels: [] } : list),
    );
  });
  await once(langfuse.listen(0, '127.0.0.1'), 'listening');
  const env = { LANGFUSE_PUBLIC_KEY: 'pk', LANGFUSE_SECRET_KEY: 'sk' };
  const imported = await folder('.').json(`import --langfuse http://127.0.0.1:${langfuse.address().port}`, { env });
  langfuse.close();
  expect(imported).toMatchObject({ code: 0, items: [{ id: 'hello', revisions: 2 }] });
  expect([...seen]).toEqual([`Basic ${btoa('pk:sk')}`]);
});

test('api calls any operation, as the key or as a person', async () => {
  const cli = folder('api');
  const create = 'api keys.create name=007 scope=runtime environment=staging';
  expect(await cli.json(create)).toMatchObject({ code: 5, error: { fix: expect.stringContaining('--email') } });
  expect(await cli.json(`${create} limits={} --email ${ADMIN.email}`, PERSON)).toMatchObject({ code: 0, name: '007' });
  expect((await cli('api environments.list --field items.0.id')).stdout).toBe('staging\n');
  expect((await cli.json('api audit.list limit=5 --all')).items.length).toBeGreaterThan(5);
  expect(await cli.json('api prompts.gte')).toMatchObject({
    code: 2,
    error: { cause: expect.stringContaining('prompts.get') },
  });
});

test('a replay in production runs no action and feeds no canary, unless asked', async () => {
  const [{ model }, shop] = await Promise.all([startBot(reins), startReceiver(reins.admin, 'shop')]);
  onTestFinished(() => Promise.all([model.close(), shop.close()]));
  const team = { business: await reins.as('business'), engineer: await reins.as('engineer') };
  const actions = [{ name: 'refund', webhook: 'shop' }];
  for (const content of ['Live.', 'Canary.']) {
    const messages = [{ role: 'system', content }];
    await savePrompt(team.business, { id: 'refunds', model: { use: 'mock/chat' }, messages, actions });
    await releaseToProduction(team, 'refunds');
  }
  const { key } = await reins.key({ environment: 'production' });
  const cli = folder('replay', {
    REINS_URL: reins.url,
    REINS_RUNTIME_KEY: key,
    REINS_CONFIG: path.join(scratch, 'none'),
  });
  const asks = { role: 'user', content: 'do refund {"order":7}' };
  cli.write('talks.jsonl', `${JSON.stringify({ messages: [asks, asks] })}\n`);
  const counted = async () =>
    (
      await reins.sql(
        `SELECT count(*)::int AS turns, count(canary)::int AS canary FROM "Turn" WHERE prompt = 'refunds'`,
      )
    )[0];

  expect(await cli.json('replay refunds talks.jsonl')).toMatchObject({ turns: 2, code: 0 });
  expect(model.requests.at(-1).messages.at(-1).content).toContain('already_done');
  await expect.poll(counted).toEqual({ turns: 2, canary: 0 });
  expect([shop.events, (await ok(reins.admin.get('/actions'))).items]).toEqual([[], []]);

  await cli.json('replay refunds talks.jsonl --as-customers');
  await expect.poll(counted).toEqual({ turns: 4, canary: 2 });
  expect(shop.events).toHaveLength(1);
});
