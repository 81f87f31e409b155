import type { RequestListener } from 'node:http';
import type { Services } from '@/lib/control/services';

/** Everything under `/v1`. */
export const createRuntimeApi =
  (_services: Services): RequestListener =>
  (_request, response) =>
    response.writeHead(404).end();
