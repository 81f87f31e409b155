import type { IncomingHttpHeaders } from 'node:http';
import { parseJson } from '@/lib/domain/json';
import { type FailureKind, ModelFailure } from '@/lib/runtime/model/failure';
import { asArray, asObject, asText, type JsonObject } from './untyped-json';

const LONGEST_DETAIL = 400;
const LONGEST_READ = 1000;
const KEY_FRAGMENT = 6;

/** FastAPI's list, without the values that it quotes. */
const validationFaults = (detail: unknown) =>
  asArray(detail)
    .map(asObject)
    .map(({ loc, msg }) => `${asArray(loc).join('.')}: ${asText(msg)}`)
    .join('; ');

function messageOf(body: JsonObject) {
  const error = asObject(body.error);
  const message =
    asText(error.message) ||
    asText(body.error) ||
    asText(body.message) ||
    asText(body.detail) ||
    validationFaults(body.detail ?? asObject(body.message).detail) ||
    asText(body.msg) ||
    asText(asObject(body.base_resp).status_msg);
  const parameter = asText(error.param);
  return parameter && !message.includes(parameter) ? `${parameter}: ${message}` : message;
}

function retryAfterMs(headers: IncomingHttpHeaders, body: JsonObject): number | undefined {
  const header = asText(headers['retry-after']);
  const inBody = asArray(asObject(body.error).details).find((detail) => asObject(detail).retryDelay);
  const ms = [
    Number.parseFloat(asText(headers['retry-after-ms'])),
    /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now(),
    Number.parseFloat(asText(asObject(inBody).retryDelay)) * 1000,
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

function causeIn(body: JsonObject): FailureKind | undefined {
  const { code = body.code, type } = asObject(body.error);
  const [codes, said] = [`${asText(code)} ${asText(type)}`, messageOf(body).slice(0, LONGEST_READ)];
  return CAUSES.find((cause) => cause.code?.test(codes) || cause.message?.test(said))?.kind;
}

/** There, OpenAI's code for an empty account is a passing limit. */
export const reclassifyForDashScope = (failure: ModelFailure): ModelFailure =>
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
  const body = asObject(asArray(parsed)[0] ?? parsed);
  const kind = (status === 401 ? undefined : causeIn(body)) ?? kindOf(status);
  // A refusal of a key tends to quote it.
  const said = kind === 'unauthorized' ? '' : messageOf(body);
  return new ModelFailure(kind, said ? `${said} (HTTP ${status})` : `HTTP ${status}`, retryAfterMs(headers, body));
}

/** Besides OpenAI's `error`, vendors send a bare code with a message, or a `base_resp` whose code is not 0. */
export function isErrorEvent(event: JsonObject): boolean {
  if (event.error || event.object === 'error' || event.type === 'error') return true;
  if (asObject(event.base_resp).status_code) return true;
  return Boolean(
    event.code &&
      !asArray(event.choices).length &&
      !/^(0|200|ok|success)$/i.test(String(event.code)) &&
      messageOf(event),
  );
}

/** An error inside a 200. */
export function failureOfEvent(event: JsonObject): ModelFailure {
  const kind = causeIn(event);
  // Never "rejected": that call is made again at once, and part of this reply may have gone out.
  return new ModelFailure(kind && kind !== 'rejected' && kind !== 'not_found' ? kind : 'failed', messageOf(event));
}

/** Shortens what the upstream said, and takes out every word that holds part of the key. */
export function redactKey(failure: ModelFailure, key: string): ModelFailure {
  const size = Math.min(KEY_FRAGMENT, key.length);
  const holdsKey = (word: string) =>
    word.includes('***') ||
    Array.from(word.slice(size - 1), (_, at) => word.slice(at, at + size)).some((part) => key.includes(part));
  const said = failure.message.slice(0, LONGEST_DETAIL).replace(/\p{Cc}/gu, ' ');
  const safe = key ? said.replace(/[!-~]+/g, (word) => (holdsKey(word) ? '[key]' : word)) : said;
  return new ModelFailure(failure.kind, safe.toWellFormed(), failure.retryAfterMs);
}
