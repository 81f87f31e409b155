import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { openSnapshot } from '@/lib/adapters/outage/snapshot';
import { createSecrets, storedSecret } from '@/lib/adapters/secrets';
import { keyBinding } from '@/lib/serving/models/connections';
import { ROOT } from '../../scripts/build.mjs';
import { startBot } from '../support/bot.mjs';
import { readEverything } from '../support/crawl.mjs';
import { checksums, hostEmbedded, inspect, maintain } from '../support/database.mjs';
import { ADMIN, launch, startReins } from '../support/reins.mjs';
import { createSession, ok } from '../support/session.mjs';
import { savePrompt } from '../support/ship.mjs';

const FIXTURES = path.join(ROOT, 'test/fixtures');
const SERVER = process.env.TEST_DATABASE_URL;
const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-'));

let reins, home;
afterAll(async () => {
  await reins.stop();
  fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

const DONE = { code: 0, output: expect.any(String) };
const refused = (cause) => ({ code: expect.toSatisfy(Boolean), output: expect.stringMatching(cause) });
const fingerprints = async (session, list) =>
  Object.fromEntries((await ok(session.get(list))).items.map(({ id, fingerprint }) => [id, fingerprint]));

// The later tests go on with the data of the last fixture.
test.each(fs.readdirSync(FIXTURES).flatMap((name) => name.match(/^(data-.+)\.json$/)?.[1] ?? []))(
  'this release opens %s whole',
  async (name) => {
    const facts = JSON.parse(fs.readFileSync(path.join(FIXTURES, `${name}.json`), 'utf8'));
    async function prepare(data) {
      home = { REINS_DATA: data };
      expect(await maintain(home, 'restore', path.join(FIXTURES, `${name}.backup`), '--replace')).toEqual(DONE);
      const tables = Object.entries(await inspect(home, checksums));
      expect(Object.fromEntries(tables.map(([table, { rows }]) => [table, rows]))).toMatchObject(facts.rows);
    }
    await reins?.stop();
    reins = await startReins({ embedded: true, admin: false, prepare });

    for (const login of facts.logins.toReversed()) await ok(reins.admin.logIn(login));
    expect(await fingerprints(reins.admin, '/prompts')).toEqual(facts.prompts);
    expect(await fingerprints(reins.admin, '/corpora')).toEqual(facts.corpora);
    expect(await ok(reins.admin.get(`/audit/verify?known=${facts.auditHash}`))).toMatchObject({ intact: true });
    const reads = await readEverything(reins.admin);
    expect(reads.filter(({ status }) => status >= 500)).toEqual([]);
    expect(reads.filter(({ status }) => status === 200).length).toBeGreaterThan(100);

    const { key, prompt, bundle, question, answer } = facts.reply;
    const { headers, body } = await reins
      .session({ authorization: `Bearer ${key}` })
      .post('/v1/chat/completions', { model: prompt, messages: [{ role: 'user', content: question }] });
    expect([headers.get('x-reins-bundle'), body.choices[0].message.content]).toEqual([bundle, answer]);
    const [provider] = await reins.sql('SELECT * FROM "Provider"');
    expect(createSecrets(storedSecret(reins.data)).open(provider.sealedKey, keyBinding(provider))).toBe(
      facts.providerKey,
    );
  },
);

describe('export', () => {
  const IDS = ['../x', 'a%2Fb', 'CON', 'Faq', 'faq', '\u00e9', 'e\u0301', '__proto__', `${'长'.repeat(110)}/end.`];
  const odd = fc.constantFrom('', ' x ', "'=1+1", '007', '\u2028', '"\n,', '\ufeff', '\ufffd', 'null');
  const cell = fc.oneof(odd, fc.string({ unit: 'grapheme' }));
  const row = fc
    .tuple(cell, cell, cell)
    .map(([input, output, more]) => ({ input, output, ['__proto__']: more, ' 备注': more }));
  const edits = fc.sample(fc.array(fc.array(row, { minLength: 1 }), { maxLength: 3 }), {
    seed: 8,
    numRuns: IDS.length,
  });
  let zip, files;

  async function importInto(project, entries, fields = {}) {
    await reins.admin.post('/api/v1/projects', { id: project, name: project });
    const form = new FormData();
    for (const [name, bytes] of Object.entries(entries)) form.append('file', new File([bytes], name));
    for (const [name, value] of Object.entries(fields)) form.set(name, value);
    return ok(reins.admin.post(`/api/v1/projects/${project}/imports`, form));
  }
  const read = (project, route) => ok(reins.admin.get(`/api/v1/projects/${project}${route}`));

  beforeAll(async () => {
    for (const [at, id] of IDS.entries()) {
      await ok(reins.admin.post('/corpora', { id, kind: 'examples' }));
      for (const rows of edits[at])
        await ok(
          reins.admin.patch(`/corpora/${encodeURIComponent(id)}/rows`, {
            add: rows.map((cells) => ({ cells })),
            note: id,
          }),
        );
      for (const content of ['first', 'second'])
        await savePrompt(reins.admin, {
          id,
          model: { use: 'practice/nearest' },
          messages: [{ role: 'system', content }],
          examples: id,
        });
    }
    await ok(reins.admin.post('/corpora', { id: 'gone', kind: 'cases' }));
    await ok(reins.admin.delete('/corpora/gone'));
    zip = await ok(reins.admin.get('/export'));
    files = unzipSync(zip);
  });

  test('holds readable records, and no secret or erased text', async () => {
    const text = Object.values(files)
      .map((bytes) => strFromU8(bytes))
      .join('');
    const secrets = await reins.sql(`SELECT "sealedKey" AS s FROM "Provider" UNION SELECT secret FROM "Webhook"
      UNION SELECT hash FROM "Key" UNION SELECT salt FROM "Release" UNION SELECT 'private words'`);
    expect(secrets.filter(({ s }) => text.includes(s))).toEqual([]);
    expect(strFromU8(files['records/signatures.csv'])).toContain('售后/退款,production,林晓,business');
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining([
        'prompts/售后/退款.yaml',
        'plugins/sign.js',
        'records/votes.csv',
        'history/deleted/corpora/gone.jsonl',
      ]),
    );
    const viewer = await reins.as('viewer');
    expect(unzipSync(await ok(viewer.get('/export')))).not.toHaveProperty(['plugins/sign.js']);
  });

  test('imports with the same fingerprints and history, and nothing live', async () => {
    await importInto('copy', { 'all.zip': zip }, { preview: 'true' });
    expect((await read('copy', '/prompts')).items).toEqual([]);
    const { items, notes } = await importInto('copy', { 'all.zip': zip });
    expect(new Set(items.map(({ outcome }) => outcome))).toEqual(new Set(['created']));
    expect(notes.filter(({ kind }) => kind !== 'left_out')).toMatchObject([{ kind: 'changed', id: 'erased' }]);
    expect(notes.map(({ file }) => file)).toEqual(
      expect.arrayContaining(['settings/providers.yaml', 'records/releases.csv']),
    );
    expect((await read('copy', '/releases')).items).toEqual([]);

    for (const list of ['/prompts', '/corpora', '/plugins'])
      expect(await fingerprints(reins.admin, `/api/v1/projects/copy${list}`)).toEqual(
        await fingerprints(reins.admin, list),
      );
    for (const id of [...IDS, '售后/退款'].map(encodeURIComponent))
      expect(await read('copy', `/prompts/${id}/revisions`)).toEqual(await read('default', `/prompts/${id}/revisions`));
    for (const id of [...IDS, 'examples'].map(encodeURIComponent))
      for (const part of ['revisions', 'rows'])
        expect(await read('copy', `/corpora/${id}/${part}`)).toEqual(await read('default', `/corpora/${id}/${part}`));
    const bundleIn = async (project, prompt) =>
      (await ok(reins.admin.post(`/api/v1/projects/${project}/releases`, { prompt, environment: 'staging' }))).bundle;
    for (const prompt of ['售后/退款', '__proto__'])
      expect(await bundleIn('copy', prompt)).toBe(await bundleIn('default', prompt));
    expect(await reins.sql(`SELECT FROM "Withdrawal" WHERE project = 'copy'`)).toHaveLength(1);

    const again = await importInto('copy', { 'all.zip': zip });
    expect(new Set(again.items.map(({ outcome }) => outcome))).toEqual(new Set(['unchanged']));
  });

  test('a folder imports too: an edited file is one more revision, and a damaged history is refused by line', async () => {
    const { 'corpora/examples/examples.jsonl': _, ...edited } = {
      ...files,
      'prompts/voice.yaml': strFromU8(files['prompts/voice.yaml']).replace('brief', 'kind'),
      'corpora/examples/examples.csv': 'input,output\n包邮吗,全场包邮。\n',
      'history/corpora/cases/cases.jsonl': '{"revision":',
    };
    const { items, notes } = await importInto(
      'edited',
      Object.fromEntries(Object.entries(edited).map(([name, bytes]) => [`top/${name}`, bytes])),
    );
    expect(items.filter(({ id }) => ['voice', 'examples', 'cases'].includes(id))).toMatchObject([
      { id: 'voice', revisions: 2 },
      { id: 'examples', revisions: 3, rows: 1 },
    ]);
    expect(notes).toContainEqual(expect.objectContaining({ kind: 'refused', id: 'cases', line: 1 }));
  });
});

describe('backup', () => {
  const file = path.join(folder, 'today.backup');
  const away = { REINS_DATA: path.join(folder, 'away'), DATABASE_URL: '' };
  const onServer = (text) => inspect({ ...away, DATABASE_URL: SERVER }, (sql) => sql(text));
  const database = `reins_${randomUUID().replaceAll('-', '')}`;
  const customer = { user: 'mover', conversation: 'moving' };
  const importId = randomUUID();
  let bot, say, standIn;

  beforeAll(async () => {
    bot = await startBot(reins);
    say = await bot.ship();
    await say('before the move', customer);
    await reins.sql(`INSERT INTO "CorpusImport" (id, project, corpus) VALUES ('${importId}', 'default', 'late');
      INSERT INTO "CorpusImportPart" VALUES ('${importId}', 0, 'input,output\nq,a')`);
    const actor = { userId: (await ok(reins.admin.get('/api/v1/me'))).id, name: 'Admin', roles: ['admin'] };
    const input = { importId, project: 'default', id: 'late', actor, fileName: 'late.csv', mode: 'replace' };
    await reins.sql(`INSERT INTO pgboss.job (name, data, start_after) VALUES ('reins', $1, now() + interval '1 day')`, [
      { name: 'corpora.import', input },
    ]);
    if (!SERVER) return;
    await onServer(`CREATE DATABASE ${database}`);
    away.DATABASE_URL = new URL(database, SERVER).href;
  });
  afterAll(() =>
    Promise.all([bot.model.close(), SERVER ? onServer(`DROP DATABASE ${database} WITH (FORCE)`) : standIn?.stop()]),
  );

  test('is one private snapshot, taken while Reins writes and checkpoints', async () => {
    await reins.sql(`INSERT INTO "KeyAllowance" VALUES ('snapshot', 0);
      INSERT INTO "ModelSetting" (project, model, "inputPrice") VALUES ('snapshot', 'snapshot', 0)`);
    const [abandoned, busy] = ['abandoned', 'busy'].map((name) => path.join(folder, `.reins-backup-${name}`));
    for (const draft of [abandoned, busy]) fs.writeFileSync(draft, '');
    fs.utimesSync(abandoned, 0, 0);
    await reins.sql(`UPDATE "Action" SET state = 'running', "leaseUntil" = '2999-01-01' WHERE name = 'refund'`);
    let outcome;
    maintain(home, 'backup', file).then((result) => (outcome = result));
    while (!outcome) {
      await reins.sql(`UPDATE "KeyAllowance" SET "fullAt" = "fullAt" + 1 WHERE key = 'snapshot';
        UPDATE "ModelSetting" SET "inputPrice" = "inputPrice" + 1 WHERE model = 'snapshot'`);
      if (!fs.existsSync(path.join(reins.data, 'db/copy/pg/pg_replslot'))) await reins.sql('CHECKPOINT');
      expect((await say('meanwhile')).content).toBe('re: meanwhile');
    }
    expect(outcome).toEqual({ code: 0, output: expect.stringContaining(path.join(reins.data, 'secret')) });
    const text = gunzipSync(fs.readFileSync(file)).toString();
    expect(text).not.toContain(storedSecret(reins.data));
    expect(text.match(/\["snapshot","([1-9]\d*)"\]/)[1]).toBe(text.match(/"snapshot","auto","(\d+)"/)[1]);
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
    expect([abandoned, busy].map((draft) => fs.existsSync(draft))).toEqual([false, true]);
    expect(await reins.sql('SELECT FROM pg_replication_slots')).toEqual([]);
    expect(fs.existsSync(path.join(reins.data, 'db/copy'))).toBe(false);
  });

  test('restore refuses a bad file, a newer one, another secret and a running install, and touches nothing', async () => {
    const bytes = fs.readFileSync(file);
    const text = gunzipSync(bytes).toString();
    const cases = [
      [bytes.subarray(0, -1), /damaged/],
      [bytes.with(bytes.length >> 1, bytes[bytes.length >> 1] ^ 1), /damaged/],
      [gzipSync(text.replace('{"end":true}\n', '')), /cut short/],
      [gzipSync(text.replace(/"name":"\d{4}/, '"name":"2999')), /newer Reins/],
      [bytes, /another secret/, { REINS_SECRET: 'other' }],
      [bytes, /is running/, { ...home, DATABASE_URL: '' }],
    ];
    await Promise.all(
      cases.map(async ([content, cause, variables], at) => {
        fs.writeFileSync(`${file}.${at}`, content);
        expect(await maintain({ ...away, ...variables }, 'restore', `${file}.${at}`, '--replace')).toEqual(
          refused(cause),
        );
      }),
    );
    expect(fs.existsSync(away.REINS_DATA)).toBe(false);
    expect(await maintain(home, 'backup', path.join(reins.data, 'secret'))).toEqual(refused(/not a backup/));
  });

  test('a backup from the very first migration is brought up to date, without its secret too', async () => {
    const header = JSON.parse(gunzipSync(fs.readFileSync(file)).toString().split('\n', 1)[0]);
    const lines = [
      { ...header, migrations: header.migrations.slice(0, 1) },
      { table: 'User', columns: ['id', 'email', 'name', 'passwordHash'], partition: null },
      [['old', 'old@example.com', 'Old', 'their hash']],
      { table: 'Member', columns: ['project', 'userId', 'roles'], partition: null },
      [['default', 'old', '{admin}']],
      { end: true },
    ];
    fs.writeFileSync(`${file}.old`, gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join('')));
    await reins.kill('SIGTERM');
    if (!SERVER) {
      // Making or opening an embedded database takes seconds, so one is copied and then kept open.
      fs.cpSync(path.join(reins.data, 'db/pg'), path.join(folder, 'db/pg'), { recursive: true });
      standIn = await hostEmbedded(folder);
      away.DATABASE_URL = standIn.url;
    }
    expect(await maintain(away, 'restore', `${file}.old`, ...(SERVER ? [] : ['--replace']))).toEqual({
      code: 0,
      output: expect.stringContaining('enter the keys'),
    });
    const moved = await inspect(away, (sql) => sql('SELECT "passwordHash" FROM "Credential"'));
    expect(moved).toEqual([{ passwordHash: 'their hash' }]);
    expect(fs.readdirSync(away.REINS_DATA).sort()).toEqual(['.gitignore']);
  });

  test('moves to another database row for row, and carries on there', async () => {
    const { Action, ActionAttempt, ...before } = await inspect(home, checksums);
    expect(await maintain(home, 'backup', file)).toEqual(DONE);
    const stale = await openSnapshot(path.join(away.REINS_DATA, 'snapshot'), away.DATABASE_URL, console);
    await stale.write('keys', ['revoked since']);
    fs.cpSync(`${file}.old`, path.join(away.REINS_DATA, 'spool/another/turns/1_x_1_4096'));
    expect(await maintain(away, 'restore', file, '--replace')).toEqual({
      code: 0,
      output: expect.stringContaining('from another install'),
    });
    expect(stale.has('keys')).toBe(false);

    // It fails only once the old tables are gone and the new ones filled.
    const failing = gunzipSync(fs.readFileSync(file))
      .toString()
      .replace('{"end"', '{"sequence":"Feedback_id_seq","value":"x"}\n$&');
    fs.writeFileSync(`${file}.failing`, gzipSync(failing));
    expect(await maintain(away, 'restore', `${file}.failing`, '--replace')).toEqual(refused(/bigint/));
    expect(await maintain(away, 'restore', file)).toEqual(refused(/--replace/));
    await inspect(away, async (sql) => {
      expect(await checksums(sql)).toMatchObject({
        ...before,
        Action: { rows: Action.rows },
        ActionAttempt: { rows: ActionAttempt.rows + 1 },
      });
      // It was running, and may have gone on since.
      const run = `SELECT a.state, step, t.state AS try FROM "Action" a JOIN "ActionAttempt" t ON "actionId" = a.id WHERE name = 'refund'`;
      expect(await sql(run)).toEqual([{ state: 'unknown', step: 0, try: 'started' }]);
      await expect(sql('DELETE FROM "AuditEvent"')).rejects.toThrow('append-only');
      await expect(sql('DELETE FROM "User"')).rejects.toThrow('foreign key');
      await sql(`UPDATE pgboss.job SET start_after = now() WHERE start_after > now() + interval '23 hours'`);
    });

    fs.cpSync(path.join(reins.data, 'secret'), path.join(away.REINS_DATA, 'secret'));
    const { url, kill } = await launch(path.join(ROOT, 'dist/start.js'), ['--no-panel'], away);
    onTestFinished(() => kill('SIGTERM'));
    const admin = createSession(() => url);
    await ok(admin.logIn(ADMIN));
    await say('after the move', { ...customer, url });
    expect(bot.model.requests.at(-1).headers.authorization).toBe('Bearer none');
    expect(bot.model.requests.at(-1).messages.map(({ content }) => content)).toContain('re: before the move');
    await expect.poll(async () => (await admin.get(`/jobs/${importId}`)).body.state).toBe('done');
    expect(await ok(admin.get('/audit/verify'))).toMatchObject({ intact: true });
    if (!SERVER) return;

    expect(await maintain(away, 'restore', file, '--replace')).toEqual(refused(/is running/));
    await kill('SIGTERM');
    const secret = { REINS_SECRET: storedSecret(away.REINS_DATA) };
    expect(await maintain({ ...away, ...secret }, 'backup', file)).toEqual(DONE);
    expect(gunzipSync(fs.readFileSync(file)).toString()).not.toContain(secret.REINS_SECRET);
    expect(await maintain(home, 'restore', file, '--replace')).toEqual(DONE);
    expect(await inspect(home, checksums)).toEqual(await inspect(away, checksums));
  });
});
