import type { Context as Http } from 'hono';
import { getSignedCookie } from 'hono/cookie';
import { serializeSigned } from 'hono/utils/cookie';
import type { PendingLink, SignOnRefusal } from '@/lib/control/base/access/sso';

const LINK_SECONDS = 600;

/** The prefix keeps a neighbouring subdomain from planting a sign-on of its own. */
const cookieName = ({ protocol }: URL) => `${protocol === 'https:' ? '__Host-' : ''}reins.pending-link`;

/** Redirects to the login page, which says why. The browser keeps the sign-on until a password is given for it. */
export async function refuseSignOn(
  headers: Headers,
  { refused, email, link }: SignOnRefusal,
  origin: URL,
  secret: string,
) {
  headers.set('location', `${origin.origin}/login?${new URLSearchParams({ error: refused, ...(email && { email }) })}`);
  if (!link) return;
  const value = JSON.stringify({ ...link, until: Date.now() + LINK_SECONDS * 1000 });
  const secure = origin.protocol === 'https:';
  const options = { path: '/', httpOnly: true, sameSite: 'Lax', maxAge: LINK_SECONDS, secure } as const;
  headers.append('set-cookie', await serializeSigned(cookieName(origin), value, secret, options));
}

export async function pendingLinkOf(http: Http, origin: URL, secret: string): Promise<PendingLink | undefined> {
  const link = JSON.parse((await getSignedCookie(http, secret, cookieName(origin))) || 'null');
  return link?.until > Date.now() ? link : undefined;
}
