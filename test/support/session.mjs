const PROJECT = '/api/v1/projects/default';

/** A caller. A path is under the default project unless it starts with /api or /v1. Replies are {status, headers, body}. */
export function createSession(urlOf, fixedHeaders = {}) {
  const cookies = new Map();

  async function call(method, path, body, headers = {}) {
    const isForm = body instanceof FormData || body instanceof URLSearchParams;
    const response = await fetch(urlOf() + (/^\/(api|v1)\//.test(path) ? path : PROJECT + path), {
      method,
      redirect: 'manual',
      headers: {
        ...(body && !isForm && { 'content-type': 'application/json' }),
        cookie: [...cookies].map(([name, value]) => `${name}=${value}`).join('; '),
        ...fixedHeaders,
        ...headers,
      },
      body: isForm || typeof body === 'string' ? body : body && JSON.stringify(body),
    });
    for (const cookie of response.headers.getSetCookie()) cookies.set(...cookie.match(/^([^=]+)=([^;]*)/).slice(1));
    const isJson = /[/+]json(;|$)/.test(response.headers.get('content-type') ?? '');
    return {
      status: response.status,
      headers: response.headers,
      body: isJson ? await response.json() : Buffer.from(await response.arrayBuffer()),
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
