import { randomUUID } from 'node:crypto';
import { createRequire } from 'node:module';
import { getConnInfo } from '@hono/node-server/conninfo';
import type { Context as Http } from 'hono';
import { getCookie } from 'hono/cookie';
import type { NextAuthOptions } from 'next-auth';
import type { JWT } from 'next-auth/jwt';
import type { Provider } from 'next-auth/providers/index';
import { type Account, endLogin, LOGIN_MS, type LoginProof, logIn, readLogin } from '@/lib/control/base/access/login';
import { linkToPassword, type SignOnRefusal, signOn } from '@/lib/control/base/access/sso';
import type { SignedIn } from '@/lib/control/base/operation';
import { Problem } from '@/lib/domain/problem';
import type { Services } from '@/lib/serving/platform/services';
import { originOf, type Site } from './origin';
import { pendingLinkOf, refuseSignOn } from './refused-sign-on';

// next-auth is CommonJS, and its default exports do not survive an import from a module.
const require = createRequire(import.meta.url);
const NextAuth: (request: object, response: object, options: NextAuthOptions) => Promise<void> =
  require('next-auth/next').default;
const Credentials: typeof import('next-auth/providers/credentials').default =
  require('next-auth/providers/credentials').default;
const { getToken }: typeof import('next-auth/jwt') = require('next-auth/jwt');

process.env.AUTH_TRUST_HOST = '1';

/** The cookie's own `jti` changes whenever next-auth renews it, so a login keeps an id of its own. */
const idOf = ({ login, jti }: JWT) => String(login ?? jti);

const loginIn = async (db: Services['db'], token: JWT | null) =>
  token?.sub && token.shown ? readLogin(db, token.sub, token.shown as LoginProof, idOf(token)) : undefined;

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

/** The profile of somebody who is refused has nothing `shown`, and says why. */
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
  userinfo: {
    async request({ client, tokens }) {
      const tokenSet = tokens as Exclude<Parameters<typeof client.userinfo>[0], string>;
      return signOn(db, {
        issuer: { configured: issuer, discovered: client.issuer.metadata.issuer },
        token: tokenSet.claims(),
        // The client checks that the answer is about the token's subject.
        userinfo: async () => (client.issuer.metadata.userinfo_endpoint ? client.userinfo(tokenSet) : {}),
      });
    },
  },
  profile: (outcome: Account | SignOnRefusal) => ({ id: 'nobody', ...outcome }),
});

/** The provider's own words, such as that the client secret has expired. The other details may hold tokens. */
const causeOf = (details: Error | { error: Error; error_description?: unknown }) =>
  details instanceof Error ? details.message : (details.error_description ?? details.error?.message);

/** Serves `/api/auth/*`. */
export async function answerLogin(http: Http, { db, secrets, log }: Services, site: Site): Promise<Response> {
  // Behind a proxy, the last hop is the one that the proxy itself saw.
  const forwarded = site.publicUrl && http.req.header('x-forwarded-for')?.split(',').at(-1)?.trim();
  const address = forwarded || (getConnInfo(http).remote.address ?? '');
  const origin = originOf(http, site);
  let failure: unknown;
  let refusal: SignOnRefusal | undefined;

  const response = await runNextAuth(http, origin, {
    secret: secrets.login,
    session: { strategy: 'jwt', maxAge: LOGIN_MS / 1000 },
    pages: { signIn: '/login', error: '/login' },
    logger: {
      error: (code, details) => log.warn({ code, cause: causeOf(details) }, 'A login failed'),
      warn: (code) => log.debug(code),
    },
    providers: [
      Credentials({
        credentials: { email: {}, password: {}, link: {} },
        async authorize(given) {
          const [email, password] = [given?.email, given?.password].map((text) =>
            String(text ?? '')
              .replaceAll('\0', '')
              .slice(0, 256),
          );
          try {
            const account = await logIn(db, { email: email ?? '', password: password ?? '', address });
            const link = given?.link === 'true' && (await pendingLinkOf(http, origin, secrets.login));
            if (account && link) await linkToPassword(db, account, link);
            return account;
          } catch (error) {
            failure = error;
            return null;
          }
        },
      }),
      ...(site.oidc ? [singleSignOn(db, site.oidc)] : []),
    ],
    callbacks: {
      signIn({ user }) {
        if ('refused' in user) refusal = user as SignOnRefusal;
        return 'shown' in user;
      },
      async jwt({ token, user }) {
        if (user && 'shown' in user) return { ...token, shown: user.shown, login: randomUUID() };
        // Renewed, a cookie would outlive the record of its end.
        if (!(await loginIn(db, token))) throw new Error('This login has ended.');
        return { ...token, login: idOf(token) };
      },
    },
    events: {
      // next-auth would only log a failure, and the person would believe that they are signed out.
      async signOut({ token }) {
        await endLogin(db, idOf(token)).catch((error) => {
          failure = error;
        });
      },
    },
  });
  if (failure) throw failure;
  if (http.req.path.endsWith('/callback/sso') && http.req.query('error') === 'access_denied')
    refusal = { refused: 'denied' };
  if (refusal) await refuseSignOn(response.headers, refusal, origin, secrets.login);
  return response;
}

/** The login whose cookie this is. */
export async function loginOf(http: Http, { db, secrets }: Services, site: Site): Promise<SignedIn> {
  const req = { cookies: getCookie(http), headers: {} } as never;
  const token = await getToken({
    req,
    secret: secrets.login,
    secureCookie: originOf(http, site).protocol === 'https:',
  });
  const login = await loginIn(db, token);
  if (login) return login;
  // An expired cookie is not sent at all, so its absence does not make the caller a program.
  const isBrowser = ['cookie', 'referer', 'sec-fetch-site'].some((name) => http.req.header(name));
  throw new Problem(401, 'not_signed_in', {
    cause: { en: 'You are not signed in, or your login has ended.', zh: '你还没有登录，或登录已过期。' },
    fix: isBrowser
      ? { en: 'Sign in again, and then try once more.', zh: '请重新登录后再试一次。' }
      : {
          en: 'Sign in, or send a deploy key as "Authorization: Bearer <key>".',
          zh: '请登录，或以“Authorization: Bearer <密钥>”发送部署密钥。',
        },
  });
}
