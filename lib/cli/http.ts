import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { ProblemBody } from '@/lib/api/control/problem';
import { Problem } from '@/lib/domain/problem';
import { untranslated } from './failure';
import { streamFile } from './files';
import { locale } from './terminal';

/** A download that goes to the disk as it comes. `report` is told kilobytes. */
type Sink = { file: string; report(done: number, total: number): void };
export type HttpRequest = { method?: string; headers?: Record<string, string>; body?: Blob | FormData; into?: Sink };
export type HttpReply = { status: number; headers: IncomingHttpHeaders; bytes: Buffer };

const LONGEST_SILENCE_MS = 300_000;

const unreachable = (origin: string, reason: string) =>
  new Problem(503, 'unreachable', {
    cause: { en: `${origin} did not answer (${reason}).`, zh: `${origin} 没有响应（${reason}）。` },
    fix: {
      en: 'Check the address, and that Reins is running there.',
      zh: '请检查地址是否正确，以及 Reins 是否已启动。',
    },
  });

async function encode(body: Blob | FormData) {
  const encoded = body instanceof Blob ? body : new Response(body);
  const type = encoded instanceof Blob ? encoded.type : String(encoded.headers.get('content-type'));
  return { type, bytes: Buffer.from(await encoded.arrayBuffer()) };
}

async function receive(response: IncomingMessage, sink?: Sink): Promise<Buffer> {
  if (!sink || response.statusCode !== 200) return Buffer.concat(await response.toArray());
  const total = Number(response.headers['content-length'] ?? 0);
  await streamFile(sink.file, response, (done) => sink.report(done >> 10, Math.max(done, total) >> 10));
  return Buffer.of();
}

async function loadHttps() {
  const [https, { withProxy, readProxy }] = await Promise.all([import('node:https'), import('@/lib/adapters/proxy')]);
  readProxy();
  withProxy(https.globalAgent);
  return https;
}

/** Without `fetch`, which takes longer to load than most commands take to run. No redirect is followed. */
export async function sendRequest(
  address: string,
  { method = 'GET', headers, body, into }: HttpRequest = {},
): Promise<HttpReply> {
  const { protocol, origin } = new URL(address);
  const { request } = await (protocol === 'https:' ? loadHttps() : import('node:http'));
  const payload = body && (await encode(body));
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const all = { 'accept-language': locale, ...(payload && { 'content-type': payload.type }), ...headers };
      const outgoing = request(address, { method, headers: all }, resolve).on('error', reject);
      outgoing.setTimeout(LONGEST_SILENCE_MS, () => outgoing.destroy(new Error('timeout'))).end(payload?.bytes);
    });
    return {
      status: response.statusCode ?? 0,
      headers: response.headers,
      bytes: await receive(response, into),
    };
  } catch (error) {
    const { code, message, path } = error as NodeJS.ErrnoException;
    throw path || code === 'ENOSPC' ? error : unreachable(origin, code ?? message);
  }
}

export const isJsonReply = ({ headers }: HttpReply) => /[/+]json(;|$)/.test(headers['content-type'] ?? '');

function notReins({ status, headers: { location } }: HttpReply) {
  return new Problem(502, 'not_reins', {
    cause: location
      ? { en: `The server redirects to ${location}.`, zh: `服务器重定向到了 ${location}。` }
      : {
          en: `The answer (HTTP ${status}) is not from the Reins API.`,
          zh: `响应（HTTP ${status}）不是来自 Reins 的接口。`,
        },
    fix: {
      en: "Use the address at which the panel opens, without a page's path. A replica started with --runtime has no control API.",
      zh: '请使用能打开面板的地址，不要带页面路径。以 --runtime 启动的副本不提供管理接口。',
    },
  });
}

export function parseReply<Body>(reply: HttpReply): Body {
  if (!isJsonReply(reply)) throw notReins(reply);
  return JSON.parse(reply.bytes.toString());
}

/** Throws the problem that the control API or the runtime answered with. */
export function requireSuccess(reply: HttpReply): HttpReply {
  if (reply.status < 300) return reply;
  const { error, code, cause, fix, values, errors } = parseReply<
    Partial<ProblemBody> & { error?: { code: string; message: string } }
  >(reply);
  if (error?.message) throw new Problem(reply.status, error.code, { cause: untranslated(error.message) });
  if (!code || !cause) throw notReins(reply);
  throw new Problem(reply.status, code, {
    cause: untranslated(cause),
    fix: fix ? untranslated(fix) : undefined,
    values,
    errors: errors?.map((fault) => ({ ...fault, message: untranslated(fault.message) })),
  });
}
