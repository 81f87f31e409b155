import { randomBytes } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { type Dispatcher, request } from 'undici';
import { jsonSizeFault, parseJson } from '@/lib/domain/json';
import type { Wording } from '@/lib/domain/wording';
import { createDispatcher } from '../dispatcher';

const LARGEST_ANSWER = 256 * 1024;

/** With these, no connection was ever made, so the endpoint cannot have acted. */
export const NEVER_SENT =
  /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|^HTTPS_PROXY|CERT|SELF_SIGNED|LEAF_SIGNATURE/;

/** An endpoint that closes an idle connection just as we reuse it would leave the outcome unknown, so none idles long. */
export const createWebhookAgent = () => createDispatcher({ keepAliveTimeout: 1000, keepAliveMaxTimeout: 1000 });

export type Endpoint = { url: string; secret: string };

/** Receivers drop a second event with the same `id`. */
export type WebhookEvent = { id: string; type: string; data: unknown };

/** `failed` means that it did not happen, and `unknown` that it may have. `transient` is worth another try. */
export type Delivery =
  | { state: 'done'; result: unknown }
  | { state: 'failed' | 'unknown'; error: Wording; transient: boolean; retryAfterMs?: number };

export const newSigningSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

async function readAnswer(body: AsyncIterable<Buffer>): Promise<unknown> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > LARGEST_ANSWER) return 'The answer was over 256 KB, and was not read.';
    chunks.push(chunk);
  }
  const text = Buffer.concat(chunks).toString();
  const excess = jsonSizeFault(text, LARGEST_ANSWER);
  if (excess) return `The answer was not read. ${excess.cause.en}`;
  const json = parseJson(text);
  return json === undefined ? text || null : json;
}

/** Posts JSON. It follows no redirect, and never rejects. */
export async function postJson(
  agent: Dispatcher,
  url: string,
  body: string,
  timeoutMs: number,
  more = {},
): Promise<Delivery> {
  const signal = AbortSignal.timeout(Math.ceil(timeoutMs));
  try {
    const headers = { 'content-type': 'application/json', ...more };
    const response = await request(url, { method: 'POST', headers, body, signal, dispatcher: agent });
    const status = response.statusCode;
    // The status has told the outcome, even if the body breaks off.
    const result = await readAnswer(response.body).catch(() => null);
    if (status < 300) return { state: 'done', result };
    return {
      // A server that breaks, or that redirects as it would after a form, may have acted first.
      state: status >= 400 && status < 500 ? 'failed' : 'unknown',
      error: { en: `The webhook answered HTTP ${status}.`, zh: `Webhook 返回了 HTTP ${status}。` },
      transient: status >= 500 || status === 408 || status === 429,
      retryAfterMs: Number(response.headers['retry-after']) * 1000 || undefined,
    };
  } catch (error) {
    const code = String((error as { code?: unknown }).code);
    if (NEVER_SENT.test(code)) {
      const unreached = { en: `The webhook could not be reached (${code}).`, zh: `无法连接 Webhook（${code}）。` };
      return { state: 'failed', error: unreached, transient: true };
    }
    const seconds = timeoutMs / 1000;
    const lost = signal.aborted
      ? { en: `The webhook did not answer within ${seconds} s.`, zh: `Webhook 在 ${seconds} 秒内没有响应。` }
      : {
          en: `The connection broke before the webhook answered (${code}).`,
          zh: `Webhook 响应前连接中断（${code}）。`,
        };
    return { state: 'unknown', error: lost, transient: true };
  }
}

/** Posts one event, signed as Standard Webhooks describes. */
export function deliverEvent(agent: Dispatcher, { url, secret }: Endpoint, event: WebhookEvent, timeoutMs: number) {
  const { id, type, data } = event;
  const now = new Date();
  const body = JSON.stringify({ type, timestamp: now, data });
  return postJson(agent, url, body, timeoutMs, {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': new Webhook(secret).sign(id, now, body),
  });
}
