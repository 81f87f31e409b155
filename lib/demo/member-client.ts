import { type ApiRoute, buildApiRequest, type Input, type Output } from '@/lib/client/routes';
import { DEFAULT_PROJECT } from '@/lib/control/base/access/first-run';

export type MemberClient = <R extends ApiRoute>(route: R, input: Input<R>) => Promise<Output<R>>;

/** Calls the API as a person at a browser does. Without an account, as a stranger. */
export async function actAs(origin: string, account?: { email: string; password: string }): Promise<MemberClient> {
  let cookie = '';
  async function send(url: string, init?: RequestInit) {
    const response = await fetch(origin + url, { ...init, headers: { cookie } });
    if (!response.ok) throw new Error(`${url}: ${await response.text()}`);
    for (const added of response.headers.getSetCookie()) cookie += `${added.split(';')[0]}; `;
    return response.json();
  }
  if (account) {
    const { csrfToken } = await send('/api/auth/csrf');
    const body = new URLSearchParams({ ...account, csrfToken, json: 'true' });
    await send('/api/auth/callback/credentials', { method: 'POST', body });
  }
  return (route, input) => {
    const { url, ...init } = buildApiRequest(route, input as object, DEFAULT_PROJECT);
    return send(url, init);
  };
}
