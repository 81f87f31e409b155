import type { RequestListener } from 'node:http';
import type { Key } from '@/lib/adapters/database/generated/client';
import { authorize } from '@/lib/control/base/access/authorize';
import type { Services } from '@/lib/serving/platform/services';
import { replicaMetrics } from './health';
import { asProblem } from './unexpected';

async function storedMetrics({ db, ports }: Services, key: Key) {
  const { project, environment } = key;
  await authorize(db, { userId: key.ownerId, key }, project, 'project:read');
  const { readMetrics } = await import('@/lib/control/core/metrics/metrics');
  await ports.recorder.flush?.();
  return readMetrics(db, { project, environment });
}

/** `GET /metrics`, for the project and environment of a deploy key. Nothing is loaded until the first scrape. */
export const createMetricsApi =
  (services: Services): RequestListener =>
  async (request, response) => {
    const { keyring, link, log } = services;
    try {
      const key = keyring.check(request.headers.authorization, 'deploy');
      const stored = await link.withFallback(
        () => storedMetrics(services, key),
        () => [],
      );
      const { exposition } = await import('@/lib/adapters/telemetry/prometheus');
      const { type, text } = await exposition([...stored, ...replicaMetrics(services)]);
      response.writeHead(200, { 'content-type': type, 'cache-control': 'no-store' }).end(text);
    } catch (error) {
      const { status, message } = asProblem(error, log);
      response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${message}\n`);
    }
  };
