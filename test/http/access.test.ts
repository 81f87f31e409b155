import { afterAll, beforeAll, expect, test } from 'vitest';
import { ADMIN, PASSWORD, startReins } from '../support/reins.mjs';
import { ok } from '../support/session.mjs';

let reins;
let setupToken;
beforeAll(async () => {
  reins = await startReins({ admin: false });
  setupToken = reins.output().match(/setup\?token=(\S+)/)[1];
});
afterAll(() => reins.stop());

test('a new install has no account until the printed link is used, once', async () => {
  const visitor = reins.session();
  const admin = { ...ADMIN, name: 'Ada' };
  expect(reins.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await visitor.get('/api/v1/setup')).body).toEqual({ needed: true });
  expect((await visitor.post('/api/v1/setup', { ...admin, token: 'guess' })).status).toBe(403);
  expect((await visitor.post('/api/v1/setup', { ...admin, token: setupToken })).status).toBe(200);
  expect((await visitor.post('/api/v1/setup', { ...admin, email: 'b@example.com', token: setupToken })).status).toBe(
    403,
  );

  await ok(reins.admin.logIn({ ...ADMIN, email: ' Admin@Example.com' }));
  expect((await reins.admin.get('/api/v1/me')).body).toMatchObject({
    name: 'Ada',
    projects: [{ id: 'default', roles: ['admin'] }],
  });
});

test('a refusal names who can do it, in the language asked for', async () => {
  const { body, headers } = await (await reins.as('business')).post('/members', {}, { 'accept-language': 'zh-CN' });
  expect(headers.get('content-type')).toBe('application/problem+json');
  expect(body).toMatchObject({ status: 403, code: 'forbidden', cause: '此操作需要管理员角色。' });
});

test.each([
  { origin: 'https://shop.example' },
  { origin: 'null' },
  { 'sec-fetch-site': 'cross-site' },
  { 'sec-fetch-site': 'same-site' },
])('a cookie is no use from another site: %o', async (headers) => {
  const reply = await reins.admin.post('/keys', { name: 'x', scope: 'deploy', environment: 'staging' }, headers);
  expect(reply.body.code).toBe('cross_site');
});

test('keys and passwords are stored hashed, and a key is shown once', async () => {
  const deploy = await reins.key({ scope: 'deploy' });
  const stored = JSON.stringify([
    await reins.sql('SELECT * FROM "Key"'),
    await reins.sql('SELECT * FROM "User"'),
    await reins.sql('SELECT * FROM "Credential"'),
    await reins.sql('SELECT * FROM "AuditEvent"'),
  ]);
  expect(stored + JSON.stringify(await ok(reins.admin.get('/keys')))).not.toContain(deploy.key);
  expect(stored).not.toContain(PASSWORD);

  expect((await deploy.get('/members')).status).toBe(200);
  expect((await deploy.post('/keys', { name: 'x', scope: 'deploy', environment: 'production' })).body.code).toBe(
    'people_only',
  );
  await ok(reins.admin.delete(`/keys/${deploy.id}`));
  expect((await deploy.get('/members')).status).toBe(401);
});

test('an invite link sets a password once, and removal takes effect at the next call', async () => {
  const { id, inviteLink } = await ok(
    reins.admin.post('/members', { email: 'li@example.com', name: '李', roles: ['business'] }),
  );
  const invite = `/api/v1/invites/${new URL(inviteLink).searchParams.get('token')}`;
  const li = reins.session();
  expect((await li.logIn({ email: 'li@example.com', password: '' })).status).toBe(401);
  await ok(li.post(invite, { password: PASSWORD }));
  expect((await li.post(invite, { password: 'another password' })).status).toBe(403);
  await ok(li.logIn({ email: 'li@example.com', password: PASSWORD }));
  expect((await li.get('/members')).status).toBe(200);
  await ok(reins.admin.delete(`/members/${id}`));
  expect((await li.get('/members')).status).toBe(403);
});

test('a former member who is added again gets the new password, and no old login', async () => {
  const former = await reins.as('engineer');
  await ok(reins.admin.delete(`/members/${former.id}`));
  const again = { email: former.email, password: 'a new password' };
  await ok(reins.admin.post('/members', { ...again, name: 'Back', roles: ['viewer'] }));
  expect((await former.get('/members')).status).toBe(401);
  expect((await reins.session().logIn(former)).status).toBe(401);
  expect((await reins.session().logIn(again)).status).toBe(200);
});

test('the last admin stays, and a new password ends earlier logins', async () => {
  const { id } = await ok(reins.admin.get('/api/v1/me'));
  expect((await reins.admin.patch(`/members/${id}`, { roles: ['viewer'] })).body.code).toBe('last_admin');
  const member = await reins.as('viewer');
  await ok(member.post('/api/v1/me/password', { current: PASSWORD, password: 'another password' }));
  expect((await member.get('/members')).status).toBe(401);
});

test('guessing a password is limited, in parallel too', async () => {
  const { email } = await reins.as('viewer');
  const guesses = await Promise.all(
    Array.from({ length: 14 }, () => reins.session().logIn({ email, password: 'wrong' })),
  );
  expect(guesses.filter(({ status }) => status === 401)).toHaveLength(10);
  const right = await reins.session().logIn({ email, password: PASSWORD });
  expect(right.status).toBe(429);
  expect(Number(right.headers.get('retry-after'))).toBeGreaterThan(0);
});

test.each([
  ['{', 400, 'invalid_body'],
  ['[]', 400, 'invalid_body'],
  [{ name: 'a\0b' }, 422, 'invalid_text'],
  [{ email: 'x', name: 'x', roles: ['king'] }, 422, 'invalid_request'],
])('bad input %j is refused by name', async (body, status, code) => {
  expect((await reins.admin.post('/members', body)).body).toMatchObject({ status, code });
});

test('signing out ends every copy of that cookie, renewed ones too, and no other login', async () => {
  const person = await reins.as('viewer');
  const [copy, elsewhere] = [reins.session(), reins.session()];
  await ok(elsewhere.logIn(person));
  for (const [name, value] of person.cookies) copy.cookies.set(name, value);
  await ok(person.get('/api/auth/session'));
  const { csrfToken } = await ok(person.get('/api/auth/csrf'));
  await ok(person.post('/api/auth/signout', new URLSearchParams({ csrfToken, json: 'true' })));
  expect([(await copy.get('/prompts')).status, (await elsewhere.get('/prompts')).status]).toEqual([401, 200]);
  expect(await ok(copy.get('/api/auth/session'))).toEqual({});
});
