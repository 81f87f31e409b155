import type { IncomingMessage, RequestListener } from 'node:http';
import { takeCallback } from '@/lib/control/extras/wechat/callback';
import { Problem } from '@/lib/domain/problem';
import type { Services } from '@/lib/serving/services';
import { readBytes } from './runtime/body';
import { asProblem } from './unexpected';

/** A real callback is under 2 KB. */
const MOST_BYTES = 64 * 1024;

const tooLarge = () =>
  new Problem(413, 'too_large', { cause: { en: 'A callback holds at most 64 KB.', zh: '回调最大为 64 KB。' } });

const notGenuine = () =>
  new Problem(403, 'not_genuine', {
    cause: {
      en: 'This is no callback from WeChat, or the company ID, Token or EncodingAESKey differs from the one in Reins.',
      zh: '这不是微信的回调，或企业 ID、Token、EncodingAESKey 与 Reins 中保存的不一致。',
    },
  });

async function answer(services: Services, request: IncomingMessage) {
  const [, id, query] = request.url?.match(/^\/wechat\/([\w-]{36})\?(.*)/) ?? [];
  if (!id) throw notGenuine();
  const body = request.method === 'POST' ? String(await readBytes(request, MOST_BYTES, tooLarge)) : undefined;
  const text = await takeCallback(services, id, new URLSearchParams(query), body);
  if (text === undefined) throw notGenuine();
  return text;
}

/** WeChat's callbacks, at `/wechat/{channel}`. They are answered before any message is read. */
export const createWechatApi =
  (services: Services): RequestListener =>
  async (request, response) => {
    const headers = { 'content-type': 'text/plain; charset=utf-8' };
    try {
      const text = await answer(services, request);
      response.writeHead(200, headers).end(text);
    } catch (error) {
      const { status, details } = asProblem(error, services.log);
      response.writeHead(status, { ...headers, connection: 'close' }).end(`${details.cause.zh}\n${details.cause.en}\n`);
    }
  };
