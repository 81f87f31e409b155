import type { IncomingMessage } from 'node:http';
import type { Problem } from '@/lib/domain/problem';
import { localeOf } from '@/lib/domain/wording';
import { type Call, type HeaderList, sendJson, speaksAnthropic } from './call';

const ERROR_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
};
const ANTHROPIC_TYPES: Record<number, string> = {
  404: 'not_found_error',
  413: 'request_too_large',
  504: 'timeout_error',
};

/** OpenAI's shape, or Anthropic's for its clients. Both have our `code`. */
export function errorBody({ status, code, details }: Problem, request: IncomingMessage) {
  const locale = localeOf(request.headers['accept-language']);
  const error = {
    message: [details.cause[locale], details.fix?.[locale]].filter(Boolean).join(' '),
    type: ERROR_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error'),
    param: details.errors?.[0]?.path || null,
    code,
  };
  if (!speaksAnthropic(request)) return { error };
  return {
    type: 'error',
    error: { ...error, type: ANTHROPIC_TYPES[status] ?? (status < 500 ? error.type : 'api_error') },
  };
}

export function sendProblem(
  { request, response }: Pick<Call, 'request' | 'response'>,
  headers: HeaderList,
  problem: Problem,
) {
  const { retryAfterSeconds } = problem.details;
  const retry: HeaderList = retryAfterSeconds ? [['retry-after', String(Math.ceil(retryAfterSeconds))]] : [];
  // Anthropic's clients read the id under a name of their own.
  const id = speaksAnthropic(request) && headers.find(([name]) => name === 'x-request-id');
  const theirs: HeaderList = id && !headers.some(([name]) => name === 'request-id') ? [['request-id', id[1]]] : [];
  sendJson(response, problem.status, [...headers, ...theirs, ...retry], JSON.stringify(errorBody(problem, request)));
}
