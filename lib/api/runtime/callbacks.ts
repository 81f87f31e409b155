import type { RequestListener } from 'node:http';
import { Problem } from '@/lib/domain/problem';
import { hooksFor } from '@/lib/serving/platform/hooks';
import type { Services } from '@/lib/serving/platform/services';
import { asProblem } from '../unexpected';
import { readBytes } from './call/body';

/** A real callback is under 2 KB. */
const MOST_BYTES = 64 * 1024;

const tooLarge = () =>
  new Problem(413, 'too_large', { cause: { en: 'A callback holds at most 64 KB.', zh: '回调最大为 64 KB。' } });

/** Calls from outside services, such as WeChat's at `/wechat/{channel}`, each with the path under which it listens. */
export const createCallbackApis = (services: Services): [path: string, listener: RequestListener][] =>
  hooksFor('callback').map(({ path, answer }) => [
    path,
    async (request, response) => {
      const headers = { 'content-type': 'text/plain; charset=utf-8' };
      const readBody = async () => String(await readBytes(request, MOST_BYTES, tooLarge));
      try {
        const text = await answer(services, request.url ?? '', request.method === 'POST' ? readBody : undefined);
        response.writeHead(200, headers).end(text);
      } catch (error) {
        const { status, details } = asProblem(error, services.log);
        response
          .writeHead(status, { ...headers, connection: 'close' })
          .end(`${details.cause.zh}\n${details.cause.en}\n`);
      }
    },
  ]);
