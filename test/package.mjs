// Follows the README in this checkout, and the quick start in empty folders: from a tarball, and from a git URL.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, describe, test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../scripts/build.mjs';
import { readJson } from '../scripts/dependencies.mjs';
import { commandsIn, openTerminal } from './support/manual.mjs';
import { ADMIN } from './support/reins.mjs';
import { createSession, ok } from './support/session.mjs';
import { ship } from './support/ship.mjs';

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-package-'));
after(() => execFileSync('rm', ['-rf', scratch]));

function newFolder(name) {
  const folder = path.join(scratch, name);
  fs.mkdirSync(folder);
  return folder;
}

/** These stand in for the set-up link and the password question. */
const UNATTENDED = {
  REINS_ADMIN_EMAIL: ADMIN.email,
  REINS_ADMIN_PASSWORD: ADMIN.password,
  REINS_PASSWORD: ADMIN.password,
};

function tarball() {
  const folder = newFolder('packed');
  const [{ filename, files }] = JSON.parse(
    execFileSync('npm', ['pack', '--json', '--pack-destination', folder], { cwd: ROOT }),
  );
  assert.deepEqual(
    files.filter((file) => /^(\.reins|test|lib|\.next\/cache)\//.test(file.path)),
    [],
  );
  return path.join(folder, filename);
}

/** A new repository of the files as they are now, committed or not. */
function gitUrl() {
  const folder = newFolder('repository.git');
  const git = (...parameters) => execFileSync('git', ['--git-dir', folder, ...parameters], { cwd: ROOT });
  git('init', '--quiet', '--bare');
  git('--work-tree', ROOT, 'add', '--all');
  git(
    '--work-tree',
    ROOT,
    '-c',
    'user.name=Test',
    '-c',
    'user.email=test@example.com',
    'commit',
    '--quiet',
    '-m',
    'Test',
  );
  return `git+${pathToFileURL(folder)}`;
}

async function assertPanelLoads(url) {
  const page = await fetch(`${url}/login`);
  assert.equal(page.status, 200);
  const assets = (await page.text()).match(/\/_next\/static\/[^"\\]+/g);
  for (const asset of new Set(assets)) assert.equal((await fetch(url + asset)).status, 200, asset);
}

function assertDeclaresLibraries(installed) {
  const inSbom = readJson(installed, 'dist/sbom.cdx.json').components.map(({ name }) => name);
  const licences = fs.readFileSync(path.join(installed, 'dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
  for (const name of Object.keys(readJson(installed, 'package.json').dependencies)) {
    assert.ok(inSbom.includes(name), `The SBOM lacks ${name}`);
    assert.ok(licences.includes(`${name} `), `The licence file lacks ${name}`);
  }
  assert.ok(!inSbom.includes('vitest'), 'The SBOM lists dev dependencies');
}

const replyIn = (outputs) =>
  JSON.parse(outputs.find((text) => text.includes('chat.completion'))).choices[0].message.content;

async function followQuickStart(t, name, source) {
  const folder = newFolder(name);
  const terminal = openTerminal(folder, {
    ...UNATTENDED,
    REINS_PACKAGE: source,
    REINS_CONFIG: newFolder(`${name}-config`),
    npm_config_prefer_offline: 'true',
    npm_config_audit: 'false',
  });
  t.after(terminal.close);
  const outputs = [];
  for (const command of commandsIn(path.join(ROOT, 'docs/quick-start.md'))) outputs.push(await terminal.run(command));
  assert.match(replyIn(outputs), /within 30 days/);
  await assertPanelLoads(terminal.url);

  fs.writeFileSync(
    path.join(folder, 'app.mjs'),
    `import { Reins } from 'reins';
    const reply = await new Reins().chat('support', { messages: [{ role: 'user', content: 'Do you send invoices?' }] });
    console.log(reply.text);`,
  );
  assert.match(await terminal.run(`REINS_URL=${terminal.url} REINS_KEY=$APP_KEY node app.mjs`), /comes by email/);
  const installed = path.join(folder, 'node_modules/reins');
  for (const file of ['dist/client/index.d.ts', 'dist/prompt.schema.json'])
    assert.ok(fs.existsSync(path.join(installed, file)), file);
  assertDeclaresLibraries(installed);
}

async function followReadme(t) {
  const terminal = openTerminal(ROOT, { ...UNATTENDED, REINS_DATA: newFolder('data') });
  t.after(terminal.close);
  const outputs = [];
  for (const command of commandsIn(path.join(ROOT, 'README.md'))) {
    // The whole suite is a step of its own in CI.
    outputs.push(await terminal.run(command.replace(/^npm test\b.*/, 'npm test -- lib/domain/statistics')));
    if (!/^npm (start|run demo)/.test(command)) continue;
    await assertPanelLoads(terminal.url);
    if (command.includes('demo')) await terminal.close();
    else {
      // What the README has its reader do in the panel.
      const admin = createSession(() => terminal.url);
      await ok(admin.logIn(ADMIN));
      const messages = [{ role: 'system', content: 'You answer customers.' }];
      await ship(admin, { id: 'support', model: { use: 'practice/nearest' }, messages });
      terminal.env.REINS_KEY = (
        await ok(admin.post('/keys', { name: 'app', scope: 'runtime', environment: 'staging' }))
      ).key;
    }
  }
  assert.ok(replyIn(outputs));
}

describe('as the manual says', { concurrency: true, timeout: 900_000 }, () => {
  test('from a git URL', (t) => followQuickStart(t, 'from-git', gitUrl()));
  test('from a tarball', (t) => followQuickStart(t, 'from-tarball', tarball()));
  test('from a checkout', followReadme);
});
