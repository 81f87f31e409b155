import type { RequestListener, Server } from 'node:http';
import { INSTALL_ROOT } from '@/lib/adapters/install';

type CreateNext = (options: object) => { prepare(): Promise<void>; getRequestHandler(): RequestListener };

/** The panel's pages. They hold no state: each talks to the same API as everyone else. */
export async function createPanel(httpServer: Server, dev: boolean): Promise<RequestListener> {
  const next = (await import('next')).default as unknown as CreateNext;
  const app = next({ dir: INSTALL_ROOT, dev, httpServer, quiet: !dev });
  await app.prepare();
  return app.getRequestHandler();
}
