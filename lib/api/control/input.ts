import type { Context as Http } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { Problem } from '@/lib/domain/problem';
import type { Carrier } from './shape';

const MOST_MEGABYTES = { json: 32, multipart: 100, anonymous: 1 };
const DEEPEST = 64;

export const limitBody = (kind: keyof typeof MOST_MEGABYTES) =>
  bodyLimit({
    maxSize: MOST_MEGABYTES[kind] << 20,
    onError() {
      const size = MOST_MEGABYTES[kind];
      throw new Problem(413, 'too_large', {
        cause: { en: `The request is larger than ${size} MB.`, zh: `请求超过了 ${size} MB。` },
        fix: { en: 'Send it in smaller parts.', zh: '请拆分后再发送。' },
      });
    },
  });

/** PostgreSQL cannot store a NUL or half a character, so they are refused here, by name. */
function checkStorable(value: unknown, path: string[]) {
  if (typeof value === 'string' && (value.includes('\0') || !value.isWellFormed())) {
    const field = path.join('.').toWellFormed();
    throw new Problem(422, 'invalid_text', {
      cause: { en: `${field} holds a NUL or half a character.`, zh: `${field} 含有空字符或不完整的字符。` },
    });
  }
  if (typeof value !== 'object' || value === null) return;
  if (path.length > DEEPEST) {
    throw new Problem(422, 'too_deep', {
      cause: { en: `The body nests more than ${DEEPEST} levels.`, zh: `请求体嵌套超过 ${DEEPEST} 层。` },
    });
  }
  for (const [key, inner] of Object.entries(value)) {
    path.push(key);
    checkStorable(key, path);
    checkStorable(inner, path);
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
  return { ...Object.fromEntries(form), ...(several.length > 1 && { file: several }) };
}

async function readBody(http: Http, carrier: 'json' | 'multipart'): Promise<object> {
  try {
    if (carrier === 'multipart') return fieldsOf(await http.req.formData());
    const body = JSON.parse((await http.req.text()) || '{}');
    if (body?.constructor === Object) return body;
  } catch {
    // Told below, in the same words as a body of the wrong kind.
  }
  throw unreadable(carrier === 'json' ? 'a JSON object' : 'multipart/form-data');
}

/** Query, body and path as one object. */
export async function readInput(http: Http, carrier: Carrier, anonymous: boolean): Promise<object> {
  if (carrier !== 'query') await limitBody(anonymous ? 'anonymous' : carrier)(http, async () => {});
  const query = Object.entries(http.req.query()).filter(([, value]) => value !== '');
  const { project: _, ...path } = http.req.param() as Record<string, string>;
  const input = { ...Object.fromEntries(query), ...(carrier !== 'query' && (await readBody(http, carrier))), ...path };
  checkStorable(input, []);
  return input;
}
