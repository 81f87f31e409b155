import type { Context as Http, MiddlewareHandler } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import pLimit from 'p-limit';
import { jsonSizeFault } from '@/lib/domain/json';
import { Problem } from '@/lib/domain/problem';
import { collectFields } from '../fields';
import type { InputFormat } from './route';

const MOST_MEGABYTES = { json: 32, multipart: 100, anonymous: 1 };
/** Each faulty value costs memory to explain. Only rows come in great numbers, and their check stops at a fault. */
const MOST_VALUES = { rows: 1_000_000, other: 100_000 };
/** Room for an import's files and its fields. */
const MOST_PARTS = 10_100;
const LARGE_MEGABYTES = 8;
const LARGE_AT_ONCE = 3;

const IN_PARTS = { en: 'Send it in smaller parts.', zh: '请拆分后再发送。' };

/** A large body waits unread in this queue, so that many uploads at once take no more memory than a few. */
export function createUploadQueue() {
  const enqueue = pLimit(LARGE_AT_ONCE);
  return <Result>(http: Http, work: () => Promise<Result>): Promise<Result> => {
    const size = http.req.header('transfer-encoding') ? Infinity : Number(http.req.header('content-length'));
    return size > LARGE_MEGABYTES << 20 ? enqueue(work) : work();
  };
}

const limitSize = (kind: keyof typeof MOST_MEGABYTES) =>
  bodyLimit({
    maxSize: MOST_MEGABYTES[kind] << 20,
    onError() {
      const size = MOST_MEGABYTES[kind];
      throw new Problem(413, 'too_large', {
        cause: { en: `The request is larger than ${size} MB.`, zh: `请求超过了 ${size} MB。` },
        fix: IN_PARTS,
      });
    },
  });

export const limitBody =
  (kind: keyof typeof MOST_MEGABYTES): MiddlewareHandler =>
  (http, next) => {
    // A body of unknown length is measured in a copy of the request, and only a standard Request can be copied.
    if (!http.req.header('content-length')) {
      const { url, method, headers, body } = http.req.raw;
      http.req.raw = new Request(url, { method, headers, body, duplex: 'half' } as RequestInit);
    }
    return limitSize(kind)(http, next);
  };

/** PostgreSQL cannot store a NUL or half a character, so they are refused here, by name. */
function checkStorable(value: unknown, path: string[]) {
  if (typeof value === 'string' && (value.includes('\0') || !value.isWellFormed())) {
    const field = path.join('.').toWellFormed();
    throw new Problem(422, 'invalid_text', {
      cause: { en: `${field} holds a NUL or half a character.`, zh: `${field} 含有空字符或不完整的字符。` },
    });
  }
  if (typeof value !== 'object' || value === null) return;
  for (const key of Object.keys(value)) {
    path.push(key);
    checkStorable(key, path);
    checkStorable(Reflect.get(value, key), path);
    path.pop();
  }
}

const unreadable = (expected: string) =>
  new Problem(400, 'invalid_body', {
    cause: { en: `The body is not ${expected}.`, zh: `请求体不是有效的 ${expected}。` },
  });

/** A field that holds several files is a list. */
function fieldsOf(form: FormData) {
  const several = form.getAll('file');
  return collectFields(
    [...form].map(([name, value]) => [name, name === 'file' && several.length > 1 ? several : value]),
  );
}

async function readForm(http: Http) {
  const type = http.req.header('content-type') ?? '';
  const bytes = Buffer.from(await http.req.arrayBuffer());
  // Counted first, since a million tiny parts would take the parser minutes. A plain form parts its fields with "&".
  const boundary = /boundary="?([^";]+)/i.exec(type)?.[1];
  const mark = Buffer.from(boundary ? `\r\n--${boundary.trim()}` : '&');
  for (let at = bytes.indexOf(mark), parts = 1; at >= 0; at = bytes.indexOf(mark, at + mark.length), parts++) {
    if (parts <= MOST_PARTS) continue;
    const most = MOST_PARTS.toLocaleString('en');
    throw new Problem(413, 'too_large', {
      cause: { en: `An upload holds at most ${most} files and fields.`, zh: `一次上传最多 ${most} 个文件和字段。` },
      fix: IN_PARTS,
    });
  }
  return fieldsOf(await http.req.formData());
}

async function readJson(http: Http) {
  const text = (await http.req.text()) || '{}';
  const excess = jsonSizeFault(
    text,
    /\/corpora\/[^/]+\/(rows|quality)/.test(http.req.path) ? MOST_VALUES.rows : MOST_VALUES.other,
  );
  if (excess) throw new Problem(422, excess.code, { cause: excess.cause, fix: IN_PARTS });
  return JSON.parse(text);
}

async function readBody(http: Http, inputFormat: 'json' | 'multipart'): Promise<object> {
  try {
    const body = await (inputFormat === 'json' ? readJson(http) : readForm(http));
    if (typeof body === 'object' && body && !Array.isArray(body)) return body;
  } catch (error) {
    // Any other is reported below, in the same words as a body of the wrong kind.
    if (error instanceof Problem) throw error;
  }
  throw unreadable(inputFormat === 'json' ? 'a JSON object' : 'multipart/form-data');
}

/** A DELETE has its input in the query string, so a field in its body would go unread. */
async function refuseBody(http: Http) {
  await limitBody('anonymous')(http, async () => {});
  const [path] = Object.keys(await readBody(http, 'json'));
  if (path === undefined) return;
  const cause = {
    en: `A DELETE has no body: put "${path}" in the query string.`,
    zh: `DELETE 请求没有请求体：请把“${path}”放进查询字符串。`,
  };
  throw new Problem(422, 'invalid_request', { cause, errors: [{ path, message: cause }] });
}

/** Query, body and path as one object. */
export async function readInput(http: Http, inputFormat: InputFormat, anonymous: boolean): Promise<object> {
  if (inputFormat !== 'query') await limitBody(anonymous ? 'anonymous' : inputFormat)(http, async () => {});
  if (http.req.method === 'DELETE') await refuseBody(http);
  const query = [...new URL(http.req.url).searchParams].filter(([, value]) => value !== '');
  const body = inputFormat === 'query' ? {} : await readBody(http, inputFormat);
  const { project: _, ...path } = http.req.param() as Record<string, string>;
  const input = collectFields([...query, ...Object.entries(body), ...Object.entries(path)]);
  checkStorable(input, []);
  return input;
}
