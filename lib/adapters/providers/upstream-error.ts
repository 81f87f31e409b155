import type { IncomingHttpHeaders } from 'node:http';
import { parseJson } from '@/lib/domain/json';
import { type FailureKind, ModelFailure } from '@/lib/runtime/model/failure';
import { type Fields, fields, items, words } from './untyped-json';

const LONGEST_DETAIL = 400;
const LONGEST_READ = 1000;
const KEY_FRAGMENT = 6;

/** FastAPI's list, without the values that it quotes. */
const validationFaults = (detail: unknown) =>
  items(detail)
    .map(fields)
    .map(({ loc, msg }) => `${items(loc).join('.')}: ${words(msg)}`)
    .join('; ');

function messageOf(body: Fields) {
  const error = fields(body.error);
  const message =
    words(error.message) ||
    words(body.error) ||
    words(body.message) ||
    words(body.detail) ||
    validationFaults(body.detail ?? fields(body.message).detail) ||
    words(body.msg) ||
    words(fields(body.base_resp).status_msg);
  const parameter = words(error.param);
  return parameter && !message.includes(parameter) ? `${parameter}: ${message}` : message;
}

function retryAfterMs(headers: IncomingHttpHeaders, body: Fields): number | undefined {
  const header = words(headers['retry-after']);
  const inBody = items(fields(body.error).details).find((detail) => fields(detail).retryDelay);
  const ms = [
    Number.parseFloat(words(headers['retry-after-ms'])),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
    Number.parseFloat(words(fields(inBody).retryDelay)) * 1000,
  ].find(Number.isFinite);
  return ms === undefined ? undefined : Math.max(0, ms);
}

/**
 * Providers give these causes under any status. An error may quote the request, so a cause that counts against the
 * model is told only by its code, or by the words that open the message.
 */
const CAUSES: { kind: FailureKind; code?: RegExp; message?: RegExp }[] = [
  {
    kind: 'no_credit',
    code: /arrearage|credit_balance|billing_(hard_limit|not_active)|exceeded_current_quota|insufficient_quota/i,
    message: /^(your credit balance is too low|insufficient (account )?balance|(您的)?(账户)?(余额不足|已?欠费))/i,
  },
  { kind: 'forbidden', code: /unsupported_country/, message: /^user location is not supported/i },
  {
    kind: 'unauthorized',
    code: /invalid_?api_?key/i,
    message: /^(api key (not valid|expired)|(invalid|incorrect) api.key)/i,
  },
  {
    kind: 'too_long',
    code: /context_length_exceeded|exceed_context_size/,
    message:
      /context (length|window|size)|(prompt|input) is too long|input token count.*exceeds|range of input length|maximum model length|exceeded model token limit/i,
  },
  { kind: 'filtered', code: /content_?(filter|policy)|data_?inspection/i },
  { kind: 'not_found', code: /model_not_found/, message: /^model not exist/i },
  // Self-hosted servers answer 500 for what a chat template or a grammar refuses, which no retry would mend.
  { kind: 'rejected', message: /jinja|raise_exception|invalid json schema/i },
];

function causeIn(body: Fields): FailureKind | undefined {
  const { code = body.code, type } = fields(body.error);
  const [codes, said] = [`${words(code)} ${words(type)}`, messageOf(body).slice(0, LONGEST_READ)];
  return CAUSES.find((cause) => cause.code?.test(codes) || cause.message?.test(said))?.kind;
}

/** There, OpenAI's code for an empty account is a passing limit. */
export const atDashScope = (failure: ModelFailure): ModelFailure =>
  failure.kind === 'no_credit' && failure.message.endsWith('(HTTP 429)')
    ? new ModelFailure('rate_limited', failure.message, failure.retryAfterMs)
    : failure;

function kindOf(status: number): FailureKind {
  if (status === 401) return 'unauthorized';
  if (status === 402) return 'no_credit';
  if (status === 403) return 'forbidden';
  if (status === 413) return 'too_long';
  if (status === 429) return 'rate_limited';
  if (status === 501) return 'not_found';
  if (status === 408 || status === 409 || status >= 500) return 'failed';
  return status < 400 || status === 404 || status === 405 ? 'not_found' : 'rejected';
}

/** The failure that an error status stands for. A redirect is one too: the key goes to no other address. */
export function failureOfStatus(status: number, headers: IncomingHttpHeaders, text: string): ModelFailure {
  const parsed = parseJson(text);
  const body = fields(items(parsed)[0] ?? parsed);
  const kind = (status === 401 ? undefined : causeIn(body)) ?? kindOf(status);
  // A refusal of a key tends to quote it.
  const said = kind === 'unauthorized' ? '' : messageOf(body);
  return new ModelFailure(kind, said ? `${said} (HTTP ${status})` : `HTTP ${status}`, retryAfterMs(headers, body));
}

/** Besides OpenAI's `error`, vendors send a bare code with a message, or a `base_resp` whose code is not 0. */
export function isError(event: Fields): boolean {
  if (event.error || event.object === 'error' || event.type === 'error') return true;
  if (fields(event.base_resp).status_code) return true;
  return Boolean(
    event.code && !items(event.choices).length && !/^(0|200|ok|success)$/i.test(String(event.code)) && messageOf(event),
  );
}

/** An error inside a 200. */
export function failureOfEvent(event: Fields): ModelFailure {
  const kind = causeIn(event);
  // Never "rejected": that call is made again at once, and part of this reply may have gone out.
  return new ModelFailure(kind && kind !== 'rejected' && kind !== 'not_found' ? kind : 'failed', messageOf(event));
}

/** Shortens what the upstream said, and takes out every word that holds part of the key. */
export function withoutKey(failure: ModelFailure, key: string): ModelFailure {
  const size = Math.min(KEY_FRAGMENT, key.length);
  const holdsKey = (word: string) =>
    word.includes('***') ||
    Array.from(word.slice(size - 1), (_, at) => word.slice(at, at + size)).some((part) => key.includes(part));
  const said = failure.message.slice(0, LONGEST_DETAIL).replace(/\p{Cc}/gu, ' ');
  const safe = key ? said.replace(/[!-~]+/g, (word) => (holdsKey(word) ? '[key]' : word)) : said;
  return new ModelFailure(failure.kind, safe.toWellFormed(), failure.retryAfterMs);
}
