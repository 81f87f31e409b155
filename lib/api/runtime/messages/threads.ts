import { Problem } from '@/lib/domain/problem';
import { type Call, sendJson } from '../call/call';
import { errorBody } from '../call/errors';

const CODE = 'thread_unsupported_request';

/** Even where the provider keeps threads: a turn that brought only its new messages could not be traced or replayed. */
export function noThreads() {
  const message = { en: 'thread: is not supported.', zh: 'thread：不受支持。' };
  return new Problem(400, CODE, {
    cause: message,
    fix: {
      en: 'Send the whole conversation, or name one in reins.conversation.',
      zh: '请发送完整的对话，或在 reins.conversation 中指定对话。',
    },
    errors: [{ path: 'thread', message }],
  });
}

/** The official tool runner asks for a thread by default, and carries on without one only if told in these words. */
export const decliningThreads = (handler: (call: Call) => Promise<void>) => (call: Call) =>
  handler(call).catch((problem) => {
    if (!(problem instanceof Problem && problem.code === CODE)) throw problem;
    const body = errorBody(problem, call.request);
    const error = { ...body.error, details: { error_code: CODE, unsupported: ['thread'] } };
    sendJson(call.response, 400, [['request-id', call.requestId]], JSON.stringify({ ...body, error }));
  });
