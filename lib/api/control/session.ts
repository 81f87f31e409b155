import { createRequire } from 'node:module';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context as Http } from 'hono';
import { getCookie } from 'hono/cookie';
import type { NextAuthOptions } from 'next-auth';
import type { Provider } from 'next-auth/providers/index';
import { type Login, logIn, readLogin, type Shown } from '@/lib/control/access/login';
import { memberFor } from '@/lib/control/access/sso';
import type { Services } from '@/lib/control/services';
import { Problem } from '@/lib/domain/problem';
import { originOf, type Site } from './origin';

// next-auth is CommonJS, and its default exports do not survive an import from a module.
const require = createRequire(import.meta.url);
const NextAuth: (request: object, response: object, options: NextAuthOptions) => Promise<void> =
  require('next-auth/next').default;
const Credentials: typeof import('next-auth/providers/credentials').default =
  require('next-auth/providers/credentials').default;
const { getToken }: typeof import('next-auth/jwt') = require('next-auth/jwt');

process.env.AUTH_TRUST_HOST = '1';

const SESSION_SECONDS = 14 * 86_400;

/** next-auth answers through a Next API response. This one collects the answer as a standard Response. */
async function runNextAuth(http: Http, origin: URL, options: NextAuthOptions): Promise<Response> {
  const isJson = http.req.header('content-type')?.includes('json');
  const request = {
    method: http.req.method,
    query: { ...http.req.query(), nextauth: http.req.path.split('/').slice(3) },
    cookies: getCookie(http),
    headers: {
      ...http.req.header(),
      'x-forwarded-host': origin.host,
      'x-forwarded-proto': origin.protocol.slice(0, -1),
    },
    body: await (isJson ? http.req.json() : http.req.parseBody()).catch(() => ({})),
  };
  const headers = new Headers();
  let status = 200;
  let body: string | undefined;
  const response = {
    status(code: number) {
      status = code;
      return response;
    },
    getHeader: () => headers.getSetCookie(),
    setHeader(name: string, values: string | string[]) {
      headers.delete(name);
      for (const value of [values].flat()) headers.append(name, value);
    },
    json(value: unknown) {
      headers.set('content-type', 'application/json');
      body = JSON.stringify(value);
    },
    send(value: unknown) {
      if (typeof value === 'string') body = value;
      else response.json(value);
    },
    end() {},
  };
  await NextAuth(request, response, options);
  return new Response(body, { status, headers });
}

/** Somebody who is no member comes back with nothing `shown`, and is turned away. */
const singleSignOn = (db: Services['db'], { issuer, clientId, clientSecret }: NonNullable<Site['oidc']>): Provider => ({
  id: 'sso',
  name: 'Single sign-on',
  type: 'oauth',
  wellKnown: `${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`,
  clientId,
  clientSecret,
  client: clientSecret ? undefined : { token_endpoint_auth_method: 'none' },
  authorization: { params: { scope: 'openid email profile' } },
  idToken: true,
  checks: ['pkce', 'state', 'nonce'],
  async profile({ sub, email, email_verified }) {
    const user = await memberFor(db, { issuer, subject: sub, email, emailVerified: email_verified });
    return user ? { ...user, shown: { ssoEpoch: user.loginEpoch } } : { id: sub };
  },
});

/** Serves `/api/auth/*`. */
export async function answerLogin(http: Http, { db, secrets, log }: Services, site: Site): Promise<Response> {
  // Behind a proxy, the last hop is the one that the proxy itself saw.
  const forwarded = site.publicUrl && http.req.header('x-forwarded-for')?.split(',').at(-1)?.trim();
  const address = forwarded || (getConnInfo(http).remote.address ?? '');
  let failure: unknown;

  const response = await runNextAuth(http, originOf(http, site), {
    secret: secrets.login,
    session: { strategy: 'jwt', maxAge: SESSION_SECONDS },
    pages: { signIn: '/login', error: '/login' },
    logger: { error: (code) => log.warn({ code }, 'A login failed'), warn: (code) => log.debug(code) },
    providers: [
      Credentials({
        credentials: { email: {}, password: {} },
        async authorize(given) {
          const [email, password] = [given?.email, given?.password].map((text) =>
            String(text ?? '')
              .replaceAll('\0', '')
              .slice(0, 256),
          );
          return logIn(db, { email: email ?? '', password: password ?? '', address }).catch((error) => {
            failure = error;
            return null;
          });
        },
      }),
      ...(site.oidc ? [singleSignOn(db, site.oidc)] : []),
    ],
    callbacks: {
      signIn: ({ user }) => 'shown' in user,
      jwt: ({ token, user }) => (user && 'shown' in user ? { ...token, shown: user.shown } : token),
    },
  });
  if (failure) throw failure;
  return response;
}

/** The login whose cookie this is. */
export async function loginOf(http: Http, { db, secrets }: Services, site: Site): Promise<Login> {
  const req = { cookies: getCookie(http), headers: {} } as never;
  const token = await getToken({
    req,
    secret: secrets.login,
    secureCookie: originOf(http, site).protocol === 'https:',
  });
  const login = token?.sub && token.shown ? await readLogin(db, token.sub, token.shown as Shown) : undefined;
  if (login) return login;
  throw new Problem(401, 'not_signed_in', {
    cause: { en: 'You are not signed in.', zh: '你还没有登录。' },
    fix: {
      en: 'Sign in, or send a deploy key as "Authorization: Bearer <key>".',
      zh: '请登录，或以“Authorization: Bearer <密钥>”发送部署密钥。',
    },
  });
}
