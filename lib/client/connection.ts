import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import { parseJson } from '@/lib/domain/json';
import { ReinsError } from './error';
import type { CallOptions } from './types';

const CONNECT_MS = 5000;
const SILENCE_MS = 10_000;

type Sent = CallOptions & {
  body?: object;
  etag?: string;
  /** The longest silence. */
  timeoutMs?: number;
  /** Never keeps the process alive, which `fetch` cannot promise. */
  background?: boolean;
};

export type ErrorBody = { error?: { message?: string; code?: string } };

export const requestIdOf = ({ headers }: IncomingMessage) => headers['x-request-id'] as string;

/** Reins itself said so. A proxy's 401 or 404 says nothing about the key or the prompt. */
export const isKeyRefused = (error: unknown) =>
  error instanceof ReinsError && (error.code === 'invalid_api_key' || error.code === 'wrong_key_scope');

export class ServerConnection {
  readonly url: string;

  constructor(
    url: string,
    readonly key: string,
  ) {
    this.url = new URL(url).href.replace(/\/(v1\/?)?$/, '');
  }

  /** Resolves once a successful answer begins. */
  async open(path: string, sent: Sent = {}): Promise<IncomingMessage> {
    const response = await this.#send(path, sent).catch((error) => this.#fail(error, sent));
    const status = response.statusCode ?? 0;
    if (status === 200 || status === 304) return response;
    const { error } = (parseJson(await text(response).catch(() => '')) ?? {}) as ErrorBody;
    const message = error?.message ?? `${this.url} answered with HTTP ${status}. Is that where Reins serves?`;
    throw new ReinsError(status, error?.code ?? 'unexpected_answer', message, { requestId: requestIdOf(response) });
  }

  /** The whole answer. A 304 has no body. */
  async call<Body>(path: string, sent: Sent = {}) {
    const response = await this.open(path, sent);
    const json = await text(response).catch((error) => this.#fail(error, sent));
    const body = parseJson(json) as Body;
    if (!body && response.statusCode === 200)
      throw new ReinsError(200, 'unexpected_answer', `${this.url} did not answer in JSON. Is that where Reins serves?`);
    return { response, body, json };
  }

  #fail(cause: NodeJS.ErrnoException, { signal }: Sent): never {
    signal?.throwIfAborted();
    const reason = cause.message || cause.code;
    throw new ReinsError(0, 'unreachable', `Reins did not answer at ${this.url}: ${reason}.`, { cause });
  }

  #send(path: string, { body, etag, idempotencyKey, signal, timeoutMs = SILENCE_MS, background }: Sent) {
    const json = body && Buffer.from(JSON.stringify(body));
    const headers = {
      authorization: `Bearer ${this.key}`,
      ...(json && { 'content-type': 'application/json' }),
      ...(etag && { 'if-none-match': etag }),
      // Node writes a header as Latin-1, and Reins reads it as UTF-8.
      ...(idempotencyKey && { 'idempotency-key': Buffer.from(idempotencyKey).toString('latin1') }),
    };
    const timeout = Math.min(CONNECT_MS, timeoutMs);
    const options = { method: json ? 'POST' : 'GET', headers, signal, timeout, ...(background && { agent: false }) };
    return new Promise<IncomingMessage>((resolve, reject) => {
      const request = (this.url.startsWith('https:') ? https : http).request(`${this.url}/v1${path}`, options, resolve);
      if (background) request.on('socket', (socket) => socket.unref());
      request.setTimeout(timeoutMs, () => request.destroy(new Error('timed out')));
      request.on('error', reject).end(json);
    });
  }
}
