import { isUtf8 } from 'node:buffer';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { z } from 'zod';
import type { Key } from '@/lib/adapters/database/generated/client';
import { parseRequest } from '@/lib/domain/parse';
import type { Problem } from '@/lib/domain/problem';
import { localeOf } from '@/lib/domain/wording';
import type { ReplyMetadata } from '@/lib/runtime/ports/reply-writer';
import type { Services } from '@/lib/serving/platform/services';
import { collectFields } from '../fields';

/** One HTTP call by a runtime key. */
export type Call = {
  services: Services;
  key: Key;
  requestId: string;
  request: IncomingMessage;
  response: ServerResponse;
};

export type HeaderList = [name: string, value: string][];

/** Node reads header bytes as Latin-1, and clients send Chinese ids as UTF-8. */
export function header({ headers }: IncomingMessage, name: string): string | undefined {
  const value = headers[name] as string | undefined;
  if (!value || !/[\x80-\xff]/.test(value)) return value || undefined;
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

export const readQuery = <Query extends z.ZodType>(schema: Query, query: URLSearchParams) =>
  parseRequest(schema, collectFields(query, 400), 400);

export const headersOf = ({ requestId, bundle, arm }: ReplyMetadata): HeaderList => [
  ['x-request-id', requestId],
  ['x-reins-bundle', bundle],
  ['x-reins-arm', arm],
];

export function sendJson(response: ServerResponse, status: number, headers: HeaderList, json: string | Uint8Array) {
  const length = String(Buffer.byteLength(json));
  response.writeHead(status, [['content-type', 'application/json'], ['content-length', length], ...headers]).end(json);
}

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
};

/** OpenAI's shape. */
export function errorBody({ status, code, details }: Problem, request: IncomingMessage) {
  const locale = localeOf(request.headers['accept-language']);
  return {
    error: {
      message: [details.cause[locale], details.fix?.[locale]].filter(Boolean).join(' '),
      type: ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error'),
      param: details.errors?.[0]?.path || null,
      code,
    },
  };
}

export function sendProblem(
  { request, response }: Pick<Call, 'request' | 'response'>,
  headers: HeaderList,
  problem: Problem,
) {
  const { retryAfterSeconds } = problem.details;
  const retry: HeaderList = retryAfterSeconds ? [['retry-after', String(Math.ceil(retryAfterSeconds))]] : [];
  sendJson(response, problem.status, [...headers, ...retry], JSON.stringify(errorBody(problem, request)));
}
