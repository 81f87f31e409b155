import { generateKeyPairSync, hash, randomUUID, sign } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { ok } from './session.mjs';

export const TENANT = '3f1c9a52-7d0e-4b6a-9c11-5e2f8a4d7b30';
const CLIENT = { id: 'reins', secret: 'k8Q~mock.secret+/=' };

const encode = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** What each says of a person, by its claims reference. `email` and `profile` are whether that scope was asked for. */
const PROVIDERS = {
  /** `{id, login, email?, more?}`, where `more` has a guest's `idp` or optional claims. Never `email_verified`. */
  entra: {
    path: `/${TENANT}/v2.0`,
    token: (person, { email, profile }) => ({
      ver: '2.0',
      sub: hash('sha256', `${CLIENT.id} ${person.id}`, 'base64url'),
      ...(profile && { tid: TENANT, oid: person.id, name: person.id, preferred_username: person.login }),
      ...(email && { email: person.email }),
      ...person.more,
    }),
    userinfo: (person, { email }) => ({ name: person.id, ...(email && { email: person.email }) }),
  },
  /** `{id, login, email, verified, more?}`. The code flow gives a thin token, and `more` goes to userinfo. */
  okta: {
    path: '/oauth2/default',
    token: (person, { email, profile }) => ({
      ver: 1,
      sub: person.id,
      idp: '00oMockOrg',
      ...(profile && { name: person.id, preferred_username: person.login }),
      ...(email && { email: person.email }),
    }),
    userinfo: (person, { email, profile }) => ({
      ...(profile && { name: person.id, preferred_username: person.login }),
      ...(email && { email: person.email, email_verified: person.verified }),
      ...person.more,
    }),
  },
};

/** A stock Entra or Okta on loopback, at which `person` is signed in. `failing` names an endpoint that refuses. */
export async function startMockIdentity(kind) {
  const provider = PROVIDERS[kind];
  const { privateKey, publicKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const [codes, accessTokens] = [new Map(), new Map()];
  const refuse = (error, error_description) => ({ status: 400, body: { error, error_description } });

  const ENDPOINTS = {
    '.well-known/openid-configuration': () => ({
      body: {
        issuer,
        ...Object.fromEntries(
          ['authorization', 'token', 'userinfo'].map((name) => [`${name}_endpoint`, `${issuer}/${name}`]),
        ),
        jwks_uri: `${issuer}/keys`,
        token_endpoint_auth_methods_supported: ['client_secret_post', 'client_secret_basic'],
      },
    }),
    keys: () => ({ body: { keys: [{ ...publicKey.export({ format: 'jwk' }), kid: 'one', use: 'sig' }] } }),
    authorization(asked) {
      const { client_id, redirect_uri, response_type, scope, state } = asked;
      const isKnown = client_id === CLIENT.id && redirect_uri === mock.redirectUri;
      if (!isKnown || response_type !== 'code' || !scope.includes('openid') || !state) return refuse('invalid_request');
      const code = randomUUID();
      codes.set(code, { ...asked, person: mock.person });
      const unassigned = {
        error: 'access_denied',
        error_description: 'User is not assigned to the client application.',
      };
      const answer = new URLSearchParams({ state, ...(mock.person ? { code } : unassigned) });
      return { status: 302, headers: { location: `${redirect_uri}?${answer}` } };
    },
    token({ code, code_verifier = '', redirect_uri }, authorization) {
      const [id, secret] = atob(authorization.replace('Basic ', '')).split(':').map(decodeURIComponent);
      if (id !== CLIENT.id || secret !== CLIENT.secret) return refuse('invalid_client');
      const asked = codes.get(code);
      const isProven = codes.delete(code) && asked.code_challenge === hash('sha256', code_verifier, 'base64url');
      if (!isProven || redirect_uri !== asked.redirect_uri) return refuse('invalid_grant');
      const scopes = Object.fromEntries(asked.scope.split(' ').map((scope) => [scope, true]));
      const iat = Math.floor(Date.now() / 1000);
      const base = { iss: issuer, aud: CLIENT.id, iat, exp: iat + 3600, nonce: asked.nonce };
      const claims = { ...base, ...provider.token(asked.person, scopes) };
      const signed = `${encode({ alg: 'RS256', kid: 'one' })}.${encode(claims)}`;
      const id_token = `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
      const access_token = randomUUID();
      accessTokens.set(`Bearer ${access_token}`, { sub: claims.sub, ...provider.userinfo(asked.person, scopes) });
      return { body: { token_type: 'Bearer', expires_in: 3600, access_token, id_token } };
    },
    userinfo: (_, authorization) =>
      accessTokens.has(authorization) ? { body: accessTokens.get(authorization) } : refuse('invalid_token'),
  };

  const server = http.createServer(async (request, response) => {
    const { pathname, search } = new URL(request.url, issuer);
    const name = pathname.slice(provider.path.length + 1);
    const fields = Object.fromEntries(new URLSearchParams(search || (await text(request))));
    const answer = name !== mock.failing && ENDPOINTS[name]?.(fields, request.headers.authorization ?? '');
    const { status = 200, headers, body = {} } = answer || refuse('invalid_request', `The mock's ${name} refuses.`);
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const issuer = `http://127.0.0.1:${server.address().port}${provider.path}`;

  const mock = {
    issuer,
    env: { REINS_OIDC_ISSUER: issuer, REINS_OIDC_CLIENT_ID: CLIENT.id, REINS_OIDC_CLIENT_SECRET: CLIENT.secret },
    register: (reins) => (mock.redirectUri = `${reins.url}/api/auth/callback/sso`),
    close: () => server.close().closeAllConnections(),
  };
  return mock;
}

/** Follows single sign-on in a session. Gives the address at which it ends. */
export async function followSignOn(visitor) {
  const { csrfToken } = await ok(visitor.get('/api/auth/csrf'));
  const { url } = await ok(visitor.post('/api/auth/signin/sso', new URLSearchParams({ csrfToken, json: 'true' })));
  const back = new URL((await fetch(url, { redirect: 'manual' })).headers.get('location'));
  return new URL((await visitor.get(back.pathname + back.search)).headers.get('location'));
}
