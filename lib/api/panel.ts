import { randomBytes } from 'node:crypto';
import type { RequestListener, Server } from 'node:http';
import { INSTALL_ROOT } from '@/lib/adapters/install';

const contentPolicy = (nonce: string, dev: boolean) =>
  [
    "default-src 'self'",
    `script-src 'self' 'nonce-${nonce}'${dev ? " 'unsafe-eval'" : ''}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');

/** The panel's pages. They hold no state: each talks to the same API as everyone else. */
export async function createPanel(httpServer: Server, dev: boolean): Promise<RequestListener> {
  const { default: next } = await import('next');
  const app = next({ dir: INSTALL_ROOT, dev, httpServer, quiet: !dev });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => {
    const nonce = randomBytes(16).toString('base64');
    const policy = contentPolicy(nonce, dev);
    // Next reads the policy from the request, and marks its own scripts with the nonce.
    Object.assign(request.headers, { 'content-security-policy': policy, 'x-nonce': nonce });
    response.setHeader('content-security-policy', policy);
    response.setHeader('x-frame-options', 'DENY');
    // Set-up and invite links carry their token in the address.
    response.setHeader('referrer-policy', 'same-origin');
    response.setHeader('permissions-policy', 'camera=(), microphone=(), geolocation=()');
    handle(request, response);
  };
}
