import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { OAuth2Server } from 'oauth2-mock-server';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/build.mjs';
import { followSignOn } from '../support/mock-identity.mjs';
import { ADMIN, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';
import { savePrompt } from '../support/ship.mjs';

const provider = new OAuth2Server();
let reins;
let claims = {};

beforeAll(async () => {
  await provider.issuer.keys.generate('RS256');
  await provider.start(0, '127.0.0.1');
  provider.issuer.url = `http://127.0.0.1:${provider.address().port}`;
  provider.service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, claims));
  reins = await startReins({
    env: { REINS_OIDC_ISSUER: provider.issuer.url, REINS_OIDC_CLIENT_ID: 'reins', REINS_OIDC_CLIENT_SECRET: 'secret' },
  });
});
afterAll(() => Promise.all([reins.stop(), provider.stop()]));

const prompt = (id) => ({ id, model: { use: 'practice/nearest' }, messages: [{ role: 'system', content: 'Hello' }] });

async function bySignOn(vouchedFor) {
  claims = vouchedFor;
  const visitor = reins.session();
  await followSignOn(visitor);
  return visitor;
}

const follow = ({ inviteLink }, password = 'by the link') =>
  reins.session().post(`/api/v1/invites/${new URL(inviteLink).searchParams.get('token')}`, { password });

describe('single sign-on', () => {
  const signIn = async (vouchedFor) => (await (await bySignOn(vouchedFor)).get('/api/v1/me')).body.name;

  test('admits a member with a verified email, and nobody else', async () => {
    const { id } = await ok(reins.admin.post('/members', { email: 'zhou@example.com', name: '周', roles: ['legal'] }));
    expect(await signIn({ sub: 's', email: 'stranger@example.com', email_verified: true })).toBeUndefined();
    expect(await signIn({ sub: 'z', email: 'zhou@example.com', email_verified: false })).toBeUndefined();
    expect(await signIn({ sub: 'z', email: 'Zhou@example.com', email_verified: true })).toBe('周');
    expect(await signIn({ sub: 'next-holder', email: 'zhou@example.com', email_verified: true })).toBeUndefined();
    await ok(reins.admin.delete(`/members/${id}`));
    expect(await signIn({ sub: 'z', email: 'zhou@example.com', email_verified: true })).toBeUndefined();
  });
});

test('projects share nothing, and only an admin of the default project makes one', async () => {
  const engineer = await reins.as('engineer');
  expect((await engineer.post('/api/v1/projects', { id: 'outlet', name: '奥莱' })).status).toBe(403);
  await ok(reins.admin.post('/api/v1/projects', { id: 'outlet', name: '奥莱' }));
  await savePrompt(reins.admin, prompt('only-here'));
  expect((await reins.admin.get('/api/v1/projects/outlet/prompts/only-here')).status).toBe(404);
  expect((await engineer.get('/api/v1/projects/outlet/prompts')).status).toBe(403);
  expect((await (await reins.key({ scope: 'deploy' })).get('/api/v1/projects/outlet/prompts')).status).toBe(403);
});

describe('a password opens only what its issuer administers', () => {
  const SHOP = '/api/v1/projects/shop';
  const add = (admin, path, email, password?, roles = ['business']) =>
    ok(admin.post(`${path}/members`, { email, name: email, roles, password }));
  async function signedIn(email, password) {
    const session = reins.session();
    await session.logIn({ email, password });
    return session;
  }
  const projectsOf = async (session) => (await (await session).get('/api/v1/me')).body.projects?.map(({ id }) => id);
  const opens = (email, password) => projectsOf(signedIn(email, password));
  let local;
  beforeAll(async () => {
    await ok(reins.admin.post('/api/v1/projects', { id: 'shop', name: 'Shop' }));
    await add(reins.admin, SHOP, 'local@example.com', 'local password', ['admin']);
    local = await signedIn('local@example.com', 'local password');
  });

  test('the same people join a second project with the password or link that they have', async () => {
    const member = await reins.as('business');
    expect((await add(local, SHOP, member.email)).inviteLink).toBeUndefined();
    expect(await projectsOf(member)).toEqual(['default', 'shop']);
    const invited = await add(reins.admin, '', 'twice@example.com');
    await add(reins.admin, SHOP, 'twice@example.com');
    await ok(follow(invited));
    expect(await opens('twice@example.com', 'by the link')).toEqual(['default', 'shop']);
  });

  test('a password given for a second project opens it, and the first keeps its own', async () => {
    const email = 'given@example.com';
    await add(reins.admin, '', email, 'the first one');
    await add(reins.admin, SHOP, email, 'the second one');
    expect([await opens(email, 'the first one'), await opens(email, 'the second one')]).toEqual([
      ['default'],
      ['shop'],
    ]);
  });

  test("two admins' invitations both work, and the same password opens both projects", async () => {
    const email = 'shared@example.com';
    const first = await add(reins.admin, '', email);
    const { id } = await add(local, SHOP, email);
    await ok(follow(await ok(local.post(`${SHOP}/members/${id}/invite`))));
    await ok(follow(first));
    expect(await opens(email, 'by the link')).toEqual(['default', 'shop']);
  });

  test('an account made ahead of another project gains nothing there, by password, link or sign-on', async () => {
    const email = 'ahead@example.com';
    const { id } = await add(local, SHOP, email, 'known to local');
    const early = await signedIn(email, 'known to local');
    const kept = await ok(local.post(`${SHOP}/members/${id}/invite`));
    await add(reins.admin, '', email, 'their own one');
    const owner = await bySignOn({ sub: 'ahead', email, email_verified: true });
    expect((await early.get('/prompts')).status).toBe(403);
    expect(await opens(email, 'known to local')).toEqual(['shop']);
    await ok(follow(kept));
    const reset = await signedIn(email, 'by the link');
    expect([await projectsOf(reset), await projectsOf(early)]).toEqual([['shop'], undefined]);
    await ok(reset.post('/api/v1/me/password', { current: 'by the link', password: 'changed by local' }));
    expect(await opens(email, 'changed by local')).toEqual(['shop']);
    expect(await opens(email, 'their own one')).toEqual(['default']);
    expect(await projectsOf(owner)).toEqual(['default', 'shop']);

    await ok(follow(await ok(reins.admin.post(`/members/${id}/invite`)), 'one for both'));
    expect([await opens(email, 'one for both'), await opens(email, 'changed by local')]).toEqual([
      ['default', 'shop'],
      undefined,
    ]);
  });

  test("a link to another admin's account lends none of their standing", async () => {
    const email = 'second@example.com';
    await add(reins.admin, '', email, ADMIN.password, ['admin']);
    const { id } = await add(local, SHOP, email, undefined, ['admin']);
    await ok(follow(await ok(local.post(`${SHOP}/members/${id}/invite`))));
    const borrowed = await signedIn(email, 'by the link');
    expect((await borrowed.post('/api/v1/projects', { id: 'more', name: 'More' })).status).toBe(403);
    await add(borrowed, SHOP, 'third@example.com', 'known to local');
    const real = await signedIn(email, ADMIN.password);
    const invited = await add(real, '', 'third@example.com');
    expect([invited.invited, await opens('third@example.com', 'known to local')]).toEqual([true, ['shop']]);

    await ok(reins.admin.delete(`/members/${id}`));
    expect((await follow(invited)).status).toBe(403);
  });
});

test('an environment of your own serves its own releases, and then stays', async () => {
  await ok(reins.admin.post('/environments', { id: 'eu', like: 'staging' }));
  await savePrompt(reins.admin, prompt('eu-shop'));
  const { id } = await ok(reins.admin.post('/releases', { prompt: 'eu-shop', environment: 'eu' }));
  const { liveAt } = await ok(reins.admin.post(`/releases/${id}/start`));
  expect((await ok(reins.admin.get(`/moment?prompt=eu-shop&environment=eu&at=${liveAt}`))).release).toBe(id);
  const models = async (environment) =>
    (await ok((await reins.key({ environment })).get('/v1/models'))).data.map((model) => model.id);
  expect([await models('eu'), await models('staging')]).toEqual([['eu-shop'], []]);
  expect((await reins.admin.delete('/environments/eu')).body.code).toBe('environment_in_use');
});

test('an environment stays while the committee votes on its policy', async () => {
  await ok(reins.admin.put('/committee', { seats: { product: (await reins.as('committee')).id } }));
  await ok(reins.admin.post('/environments', { id: 'qa' }));
  const { id } = await ok(reins.admin.post('/motions/policy', { environment: 'qa', policy: { canary: null } }));
  expect((await reins.admin.delete('/environments/qa')).body.code).toBe('environment_in_use');
  await ok(reins.admin.post(`/motions/${id}/withdraw`));
  await ok(reins.admin.delete('/environments/qa'));
});

test('a password link ends with a change of password or a second invitation, and both are logged', async () => {
  const member = await reins.as('legal');
  const stale = await ok(reins.admin.post(`/members/${member.id}/invite`));
  await ok(member.post('/api/v1/me/password', { current: member.password, password: 'mine alone' }));
  expect((await follow(stale)).status).toBe(403);

  const invite = () => ok(reins.admin.post('/members', { email: 'he@example.com', name: '何', roles: ['viewer'] }));
  const first = await invite();
  await ok(reins.admin.delete(`/members/${first.id}`));
  const second = await invite();
  expect((await follow(first)).status).toBe(403);
  await ok(follow(second));
  const { items } = await ok(reins.admin.get('/audit?action=member.'));
  expect(items.map(({ action }) => action)).toEqual(
    expect.arrayContaining(['member.link_used', 'member.password_changed']),
  );
});

test('a key rotates with a grace period, expires, and is revoked on every replica', async () => {
  const replica = await reins.replica();
  const statusOf = async (key, url = reins.url) =>
    (await fetch(`${url}/v1/models`, { headers: { authorization: `Bearer ${key}` } })).status;
  const first = await reins.key();
  const second = await ok(reins.admin.post(`/keys/${first.id}/rotate`));
  expect([await statusOf(first.key), await statusOf(second.key)]).toEqual([200, 200]);
  expect((await reins.admin.post(`/keys/${first.id}/rotate`)).body.code).toBe('already_rotated');
  const third = await ok(reins.admin.post(`/keys/${second.id}/rotate`, { graceMinutes: 0 }));
  expect([await statusOf(second.key), await statusOf(third.key)]).toEqual([401, 200]);

  await expect.poll(() => statusOf(third.key, replica.url)).toBe(200);
  await ok(reins.admin.delete(`/keys/${third.id}`));
  await expect.poll(() => statusOf(third.key, replica.url)).toBe(401);
});

test("rotating an admin's deploy key lends nobody the admin's name", async () => {
  const { id } = await reins.key({ scope: 'deploy' });
  expect((await ok((await reins.as('engineer', 'Sam')).post(`/keys/${id}/rotate`))).owner).toBe('Sam');
});

test("a prompt's owner is its first author, until others are named", async () => {
  const [li, wu] = [await reins.as('business', 'Li'), await reins.as('business', 'Wu')];
  const owners = async () => (await ok(li.get('/prompts/owned/owners'))).items.map(({ name }) => name);
  await savePrompt(li, prompt('owned'));
  expect(await owners()).toEqual(['Li']);
  await ok(li.put('/prompts/owned/owners', { owners: [wu.id] }));
  expect(await owners()).toEqual(['Wu']);
  await ok(reins.admin.delete(`/members/${wu.id}`));
  expect(await owners()).toEqual(['Li']);
});

describe('the audit log', () => {
  const verify = (known = '') => ok(reins.admin.get(`/audit/verify?known=${known}`));
  const tamper = (sql) => reins.sql(`BEGIN; SET LOCAL session_replication_role = replica; ${sql}; COMMIT`);

  test('stays one chain under parallel changes, and exports with no live formula', async () => {
    await Promise.all(Array.from({ length: 12 }, (_, n) => savePrompt(reins.admin, prompt(`parallel-${n}`))));
    await savePrompt(await reins.as('business', '=1+1'), prompt('by-formula'));
    const { intact, events, head } = await verify();
    expect(intact).toBe(true);
    const lines = String(await ok(reins.admin.get('/audit/export?format=jsonl')))
      .trim()
      .split('\n');
    expect([lines.length, JSON.parse(lines.at(-1)).hash]).toEqual([events, head]);
    const csv = String(await ok(reins.admin.get('/audit/export?action=prompt.')));
    expect(csv).toContain('=1+1');
    expect(csv).not.toMatch(/,"?=1\+1/);
  });

  test('an export verifies with no server, until a word of it is changed', async () => {
    const log = String(await ok(reins.admin.get('/audit/export?format=jsonl')));
    function check(text) {
      const file = path.join(reins.data, 'audit.jsonl');
      fs.writeFileSync(file, text);
      return spawnSync(process.execPath, [path.join(ROOT, 'dist/reins.js'), 'verify-audit', file], {
        encoding: 'utf8',
      });
    }
    expect(check(`\uFEFF${log.replaceAll('\n', '\r\n')}\r\n`)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining((await verify()).head),
    });
    expect(check(log.replace('member.added', 'member.hired'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Entry 1 '),
    });
    expect(check('sequence,at')).toMatchObject({ status: 2, stderr: expect.stringContaining('JSONL') });
  });

  test('refuses edits, and shows where one was forced', async () => {
    await expect(reins.sql(`UPDATE "AuditEvent" SET reason = 'x'`)).rejects.toThrow(/append-only/);
    const { head, events } = await verify();
    await tamper(`DELETE FROM "AuditEvent" WHERE hash = '${head}'`);
    expect(await verify(head)).toMatchObject({ intact: false, brokenAt: events });
    await tamper(`UPDATE "AuditEvent" SET "actorName" = 'Nobody' WHERE sequence = 3`);
    expect(await verify()).toMatchObject({ intact: false, brokenAt: 3 });
  });
});
