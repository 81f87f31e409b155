import type pg from 'pg';
import type { Logger } from 'pino';
import { Problem } from '@/lib/domain/problem';
import { keyOfAddress } from '@/lib/runtime/actions/keys';
import type { Conversations } from '@/lib/runtime/ports/conversations';
import { appendQuery, type Entry, entryOf } from './append';
import { batched } from './batch';
import { createReader, readArchive } from './read';
import { createStoredReplies } from './stored-replies';

const SUMMARIZE = `UPDATE "Conversation" SET summary = $3, "summaryThrough" = $4 WHERE key = $1 AND life = $2 AND "summaryThrough" < $4`;

export function createConversations(pool: pg.Pool, log: Logger): Conversations {
  function unavailable(error: Error): never {
    if (error instanceof Problem || error.name === 'AbortError') throw error;
    log.error({ err: error }, 'Could not reach the stored conversations');
    throw new Problem(503, 'database_unavailable', {
      cause: { en: 'The database that holds conversations did not answer.', zh: '保存会话的数据库没有响应。' },
      fix: { en: 'Send the request again in a moment.', zh: '请稍后重试。' },
      retryAfterSeconds: 1,
    });
  }
  const read = createReader(pool);
  const append = batched((entries: Entry[]) => pool.query(appendQuery(entries)).then(() => [], unavailable));
  const replies = createStoredReplies(pool);

  return {
    open: batched((addresses) => read(addresses).catch(unavailable)),
    async commit(turn) {
      if (turn.conversation || turn.reply) await append(entryOf(turn));
      if (turn.reply) replies.committed(turn.reply.reservation);
    },
    async summarize({ address, life }, { text, through }) {
      await pool.query(SUMMARIZE, [keyOfAddress(address), life, JSON.stringify(text), through]).catch(unavailable);
    },
    archive: (conversation) => readArchive(pool, conversation).catch(unavailable),
    reserve: (call, signal) => replies.reserve(call, signal).catch(unavailable),
    release: replies.release,
  };
}
