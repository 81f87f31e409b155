import type { RequestListener } from 'node:http';
import { authorize } from '@/lib/control/access/authorize';
import type { Services } from '@/lib/control/services';
import { asProblem } from './unexpected';

/** `GET /metrics`, for the project and environment of a deploy key. Nothing is loaded until the first scrape. */
export const createMetricsApi =
  ({ db, keyring, ports, log }: Services): RequestListener =>
  async (request, response) => {
    try {
      const key = keyring.check(request.headers.authorization, 'deploy');
      const { project, environment } = key;
      await authorize(db, { userId: key.ownerId, key }, project, 'project:read');
      const { readMetrics } = await import('@/lib/control/alerts/metrics');
      const { exposition } = await import('@/lib/adapters/telemetry/prometheus');
      await ports.recorder.flush?.();
      const { type, text } = await exposition(await readMetrics(db, { project, environment }));
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(text);
    } catch (error) {
      const { status, message } = asProblem(error, log);
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${message}\n`);
    }
  };
