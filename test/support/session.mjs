import { request } from 'undici';

const PROJECT = '/api/v1/projects/default';

async function encode(body) {
  if (!body) return {};
  if (!(body instanceof FormData || body instanceof URLSearchParams))
    return { type: 'application/json', bytes: typeof body === 'string' ? body : JSON.stringify(body) };
  const form = new Response(body);
  return { type: form.headers.get('content-type'), bytes: Buffer.from(await form.arrayBuffer()) };
}

/** A caller. A path is under the default project unless it starts with /api or /v1. Replies are {status, headers, body}. */
export function createSession(urlOf, fixedHeaders = {}) {
  const cookies = new Map();

  async function call(method, path, body, headers = {}) {
    const { type, bytes } = await encode(body);
    // Not fetch, which takes several times the processor time for a call.
    const response = await request(urlOf() + (/^\/(api|v1)\//.test(path) ? path : PROJECT + path), {
      method,
      headers: {
        ...(type && { 'content-type': type }),
        cookie: [...cookies].map(([name, value]) => `${name}=${value}`).join('; '),
        ...fixedHeaders,
        ...headers,
      },
      body: bytes,
    });
    const pairs = Object.entries(response.headers).flatMap(([name, values]) =>
      [values].flat().map((one) => [name, one]),
    );
    const replyHeaders = new Headers(pairs);
    for (const cookie of replyHeaders.getSetCookie()) cookies.set(...cookie.match(/^([^=]+)=([^;]*)/).slice(1));
    const isJson = /[/+]json(;|$)/.test(replyHeaders.get('content-type') ?? '');
    return {
      status: response.statusCode,
      headers: replyHeaders,
      body: isJson ? await response.body.json() : Buffer.from(await response.body.arrayBuffer()),
    };
  }

  return {
    cookies,
    call,
    get: (path, headers) => call('GET', path, undefined, headers),
    post: (path, body = {}, headers) => call('POST', path, body, headers),
    put: (path, body, headers) => call('PUT', path, body, headers),
    patch: (path, body, headers) => call('PATCH', path, body, headers),
    delete: (path, headers) => call('DELETE', path, undefined, headers),
    async logIn({ email, password, link = 'false' }) {
      const { csrfToken } = (await call('GET', '/api/auth/csrf')).body;
      return call(
        'POST',
        '/api/auth/callback/credentials',
        new URLSearchParams({ csrfToken, email, password, link, json: 'true' }),
      );
    },
  };
}

/** The body of a reply that must succeed. */
export async function ok(reply) {
  const { status, body } = await reply;
  if (status >= 300) throw new Error(`HTTP ${status}: ${JSON.stringify(body)}`);
  return body;
}
