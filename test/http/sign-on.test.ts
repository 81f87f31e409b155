import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { followSignOn, startMockIdentity, TENANT } from '../support/mock-identity.mjs';
import { PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins;
let provider;

function useProvider(kind) {
  beforeAll(async () => {
    provider = await startMockIdentity(kind);
    reins = await startReins({ env: provider.env });
    provider.register(reins);
  });
  afterAll(() => Promise.all([reins.stop(), provider.close()]));
}

const add = (email, password?, project = '') =>
  ok(reins.admin.post(`${project}/members`, { email, name: email, roles: ['business'], password }));

/** Whom the person is signed in as, or why not. */
async function signOn(person, visitor = reins.session()) {
  provider.person = person;
  const end = await followSignOn(visitor);
  return (await visitor.get('/api/v1/me')).body.email ?? end.searchParams.get('error');
}

async function link(person, account) {
  const visitor = reins.session();
  await signOn(person, visitor);
  return visitor.logIn({ password: PASSWORD, link: 'true', ...account });
}

describe('a stock Entra', () => {
  useProvider('entra');
  const GUEST = { idp: 'https://sts.windows.net/0b7e5d14-62aa-4c39-8f05-d19c3e6a2f48/' };

  test('admits staff by their sign-in name, with a mailbox or without, and under a later name too', async () => {
    await Promise.all([add('li@corp.example'), add('wu@corp.example')]);
    expect(await signOn({ id: 'li', login: 'Li@Corp.example', email: 'Li@Corp.example' })).toBe('li@corp.example');
    expect(await signOn({ id: 'wu', login: 'wu@corp.example' })).toBe('wu@corp.example');
    expect(await signOn({ id: 'li', login: 'li.na@corp.example' })).toBe('li@corp.example');
    expect((await ok(reins.admin.get('/audit?action=member.sso_linked'))).items).toHaveLength(2);
  });

  test("gives nobody a member's account for typing their address, and does not tell who is a member", async () => {
    const email = 'boss@corp.example';
    await add(email);
    for (const person of [
      { login: 'intern@corp.example', email },
      { login: 'intern@corp.example', email, more: { xms_edov: false } },
      { login: email, email, more: GUEST },
      { login: email, email, more: { idp: 'live.com' } },
      { login: email, email, more: { acct: 1 } },
      { login: 'intern@corp.example', email: 'nobody@corp.example' },
    ])
      expect(await signOn({ id: 'other', ...person })).toBe('unverified');
    expect(await signOn({ id: 'boss', login: email, more: { idp: `https://sts.windows.net/${TENANT}/` } })).toBe(email);
    expect(await signOn({ id: 'next-boss', login: email, email })).toBe('taken');
  });

  test('admits a guest, or staff with another sign-in name, by `xms_edov`', async () => {
    await Promise.all([add('ann@agency.example'), add('he@corp.example')]);
    const more = { xms_edov: true };
    const guest = { id: 'ann', login: 'ann@agency.example', email: 'ann@agency.example', more: { ...GUEST, ...more } };
    expect(await signOn(guest)).toBe(guest.email);
    expect(await signOn({ id: 'he', login: 'e1042@corp.example', email: 'he@corp.example', more })).toBe(
      'he@corp.example',
    );
  });

  test('says that somebody is no member, or has no address', async () => {
    expect(await signOn({ id: 'new', login: 'new@corp.example' })).toBe('not_member');
    expect(await signOn({ id: 'phone', login: '+8613800000000' })).toBe('no_address');
  });
});

describe('a stock Okta', () => {
  useProvider('okta');
  const at = (email, verified, id = email) => ({ id, login: email, email, verified });

  test('admits a member whose address its userinfo endpoint confirms, and nobody else', async () => {
    const email = 'zhou@corp.example';
    await Promise.all([add(email), add('kim@corp.example')]);
    expect(await signOn(at(email, false))).toBe('unverified');
    expect(await signOn(at(email, undefined))).toBe('unverified');
    expect(await signOn({ ...at('me@else.example', true), login: email })).toBe('not_member');
    expect(await signOn({ ...at(email, true), more: { email: 'me@else.example' } })).toBe('not_member');
    expect(await signOn({ ...at(email, true), more: { sub: 'somebody-else' } })).toBe('OAuthCallback');
    expect(await signOn(at('\u212Aim@corp.example', true))).toBe('no_address');
    expect(await signOn(at(email, true))).toBe(email);
  });

  test('somebody whom an earlier version bound signs in, even while userinfo is down', async () => {
    const email = 'old@corp.example';
    await add(email);
    await reins.sql('UPDATE "User" SET "ssoSubject" = $1 WHERE email = $2', [`${provider.issuer} 00uOld`, email]);
    provider.failing = 'userinfo';
    expect(await signOn(at(email, false, '00uOld'))).toBe(email);
    provider.failing = undefined;
  });

  test("names a refusal by the provider, and logs the provider's words for a failure", async () => {
    expect(await signOn(undefined)).toBe('denied');
    provider.failing = 'token';
    expect(await signOn(at('zhou@corp.example', true))).toBe('OAuthCallback');
    provider.failing = undefined;
    await expect.poll(reins.output).toContain("The mock's token refuses.");
  });

  test('an unconfirmed address is proven once by its password, until that changes', async () => {
    const person = at('synced@corp.example', false);
    const { email } = person;
    await Promise.all([add(email, PASSWORD), add('colleague@corp.example', PASSWORD)]);
    await link(person, { email, password: 'a wrong guess' });
    await link(person, { email, link: 'false' });
    await link(person, { email: 'colleague@corp.example' });
    const forger = reins.session();
    const forged = JSON.stringify({ ssoSubject: `${provider.issuer} ${email}`, email, until: Date.now() + 60_000 });
    forger.cookies.set('reins.pending-link', encodeURIComponent(`${forged}.${'A'.repeat(43)}=`));
    await ok(forger.logIn({ email, password: PASSWORD, link: 'true' }));
    expect(await signOn(person)).toBe('unverified');

    await ok(link(person, { email }));
    const visitor = reins.session();
    expect(await signOn(person, visitor)).toBe(email);
    expect(await signOn({ ...person, id: 'other' })).toBe('unverified');
    await ok(visitor.post('/api/v1/me/password', { current: PASSWORD, password: 'mine alone' }));
    expect([(await visitor.get('/api/v1/me')).status, await signOn(person)]).toEqual([401, 'unverified']);
  });

  test("a sign-on linked by one project's password opens no other, and ends with the membership", async () => {
    const SHOP = '/api/v1/projects/shop';
    const person = at('two@corp.example', false);
    await ok(reins.admin.post('/api/v1/projects', { id: 'shop', name: 'Shop' }));
    const { id } = await add(person.email, PASSWORD, SHOP);
    await add(person.email, 'their own one');
    await link(person, { email: person.email });
    const visitor = reins.session();
    await signOn(person, visitor);
    expect((await ok(visitor.get('/api/v1/me'))).projects).toMatchObject([{ id: 'shop' }]);
    await ok(reins.admin.delete(`${SHOP}/members/${id}`));
    expect(await signOn(person)).toBe('unverified');
  });
});
