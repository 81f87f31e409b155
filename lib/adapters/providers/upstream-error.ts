import type { IncomingHttpHeaders } from 'node:http';
import { parseJson } from '@/lib/domain/json';
import { type FailureKind, ModelFailure } from '@/lib/runtime/model/failure';
import { type Fields, fields, items, words } from './loose';

const LONGEST_DETAIL = 400;
const KEY_FRAGMENT = 6;

function messageOf(body: Fields) {
  const error = fields(body.error);
  const message =
    words(error.message) ||
    words(body.error) ||
    words(body.message) ||
    words(body.detail) ||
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

function kindOf(status: number, code: string): FailureKind {
  if (status === 401 || status === 403) return 'unauthorized';
  if (status === 402) return 'no_credit';
  // "insufficient_quota" too: at some providers it is a passing limit.
  if (status === 429) return 'rate_limited';
  if (status === 408 || status === 409 || status >= 500) return 'failed';
  if (status < 400 || status === 404 || status === 405) return 'not_found';
  return /content_?(filter|policy)|data_?inspection/i.test(code) ? 'filtered' : 'rejected';
}

/** The failure that an error status stands for. A redirect is one too: the key goes to no other address. */
export function failureOfStatus(status: number, headers: IncomingHttpHeaders, text: string): ModelFailure {
  const parsed = parseJson(text);
  const body = fields(items(parsed)[0] ?? parsed);
  const kind = kindOf(status, words(fields(body.error).code));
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
export const failureOfEvent = (event: Fields) => new ModelFailure('failed', messageOf(event));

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
