import type { Logger } from 'pino';
import { Problem } from '@/lib/domain/problem';

/** A Problem as it is. Anything else is logged, and the caller learns nothing of our insides. */
export function asProblem(error: unknown, log: Logger): Problem {
  if (error instanceof Problem) return error;
  log.error({ err: error }, 'A request failed');
  return new Problem(500, 'internal_error', {
    cause: { en: 'Reins could not finish this request.', zh: 'Reins 未能完成此请求。' },
    fix: { en: "Try again. The server's log has the cause.", zh: '请重试。服务器日志中记录了原因。' },
  });
}
