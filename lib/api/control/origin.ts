import type { Context as Http, MiddlewareHandler } from 'hono';
import { Problem } from '@/lib/domain/problem';

export type Site = { publicUrl?: string; oidc?: { issuer: string; clientId: string; clientSecret?: string } };

export function originOf(http: Http, { publicUrl }: Site): URL {
  const url = new URL(publicUrl ?? http.req.url);
  if (http.req.header('x-forwarded-proto') === 'https') url.protocol = 'https:';
  return url;
}

/** Browsers say where a request comes from. Programs say nothing, and carry no cookie by accident. */
function isFromAnotherSite(http: Http, site: Site): boolean {
  const relation = http.req.header('sec-fetch-site');
  if (relation === 'cross-site' || relation === 'same-site') return true;
  const origin = http.req.header('origin');
  if (origin === undefined || relation === 'same-origin') return false;
  return !URL.canParse(origin) || new URL(origin).host !== originOf(http, site).host;
}

export const refuseOtherSites =
  (site: Site): MiddlewareHandler =>
  (http, next) => {
    if (http.req.method !== 'GET' && isFromAnotherSite(http, site)) {
      throw new Problem(403, 'cross_site', {
        cause: { en: 'This request came from another site.', zh: '此请求来自其他网站。' },
        fix: {
          en: 'Behind a proxy, set REINS_URL to the address that people open.',
          zh: '如使用反向代理，请将 REINS_URL 设为用户访问的地址。',
        },
      });
    }
    return next();
  };
