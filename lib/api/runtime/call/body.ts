import type { IncomingMessage } from 'node:http';
import { jsonSizeFault } from '@/lib/domain/json';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { clientClosed } from '@/lib/runtime/turn/problems';

/** Room for several photos as data URLs. */
const MOST_MEGABYTES = 20;
const MOST_BYTES = MOST_MEGABYTES * 1024 * 1024;
/** Explaining a fault in each of a million values would stall every other turn. */
const MOST_VALUES = 100_000;

const tooLarge = () =>
  new Problem(413, 'request_too_large', {
    cause: { en: `A request holds at most ${MOST_MEGABYTES} MB.`, zh: `请求最大为 ${MOST_MEGABYTES} MB。` },
    fix: { en: 'Send images by URL, or fewer messages.', zh: '请通过 URL 发送图片，或减少消息数量。' },
  });

const invalid = (cause: Wording) => new Problem(400, 'invalid_request', { cause });

export function readBytes(request: IncomingMessage, most: number, refusal: () => Problem): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > most) return reject(refusal());
    const chunks: Buffer[] = [];
    let size = 0;
    request.on('data', (chunk: Buffer) => {
      size += chunk.length;
      if (size <= most) chunks.push(chunk);
      else if (size - chunk.length <= most) {
        chunks.length = 0;
        reject(refusal());
      }
    });
    request.on('end', () => resolve(chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks)));
    request.on('error', () => reject(clientClosed()));
  });
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

export async function readJsonBody(request: IncomingMessage, mostValues = MOST_VALUES): Promise<unknown> {
  const bytes = await readBytes(request, MOST_BYTES, tooLarge);
  try {
    const text = utf8.decode(bytes);
    const excess = jsonSizeFault(text, mostValues);
    if (excess) throw invalid(excess.cause);
    return JSON.parse(text);
  } catch (error) {
    if (error instanceof Problem) throw error;
    const reason = (error as Error).message;
    throw invalid({ en: `The body is not JSON in UTF-8: ${reason}.`, zh: `请求体不是 UTF-8 编码的 JSON：${reason}。` });
  }
}
