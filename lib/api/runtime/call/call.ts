import { isUtf8 } from 'node:buffer';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { unescape as decodePercents } from 'node:querystring';
import type { z } from 'zod';
import { parseRequest } from '@/lib/domain/parse';
import type { ReplyMetadata } from '@/lib/runtime/ports/reply-writer';
import type { KeyInForce } from '@/lib/serving/platform/keyring';
import type { Services } from '@/lib/serving/platform/services';
import { collectFields } from '../../fields';

/** One HTTP call by a runtime key. */
export type Call = {
  services: Services;
  key: KeyInForce;
  requestId: string;
  request: IncomingMessage;
  response: ServerResponse;
};

export type HeaderList = [name: string, value: string][];

/** Node reads header bytes as Latin-1, and clients send Chinese ids as UTF-8. */
export function header({ headers }: IncomingMessage, name: string): string | undefined {
  const value = headers[name] as string | undefined;
  // Python's clients and fetch send only ASCII, so any other text may come in RFC 8187's form.
  if (value?.startsWith("UTF-8''")) return decodePercents(value.slice(7)) || undefined;
  if (!value || !/[\x80-\xff]/.test(value)) return value || undefined;
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

export const readQuery = <Query extends z.ZodType>(schema: Query, query: URLSearchParams) =>
  parseRequest(schema, collectFields(query, 400), 400);

/** A turn that is passed through has no bundle, and so no arm. */
export function headersOf({ requestId, bundle, arm }: ReplyMetadata): HeaderList {
  const id: HeaderList[number] = ['x-request-id', requestId];
  return bundle ? [id, ['x-reins-bundle', bundle], ['x-reins-arm', arm]] : [id];
}

/** Anthropic's clients send the key in a header of their own, and beside it any token that their environment holds. */
export const keyOf = ({ keyring }: Services, { headers }: IncomingMessage) =>
  keyring.check(bearerOrApiKey(headers), 'runtime');

const bearerOrApiKey = ({ authorization, 'x-api-key': apiKey }: IncomingMessage['headers']) =>
  typeof apiKey === 'string' && apiKey.startsWith('reins_') ? apiKey : authorization;

export const speaksAnthropic = ({ url, headers }: IncomingMessage) =>
  'anthropic-version' in headers || Boolean(url?.startsWith('/v1/messages'));

/** `id` is what the path holds in the place of `{id}`. */
export type Handler = (call: Call, id: string, query: URLSearchParams) => unknown;
export type Routes = Record<string, Handler>;

export function sendJson(response: ServerResponse, status: number, headers: HeaderList, json: string | Uint8Array) {
  const length = String(Buffer.byteLength(json));
  response.writeHead(status, [['content-type', 'application/json'], ['content-length', length], ...headers]).end(json);
}

export const answer = ({ response, requestId }: Call, body: object) =>
  sendJson(response, 200, [['x-request-id', requestId]], JSON.stringify(body));
