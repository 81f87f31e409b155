import { Problem } from '@/lib/domain/problem';
import { answer, type Call, type Handler } from '../call/call';
import { readHeaders } from '../call/turn-request';
import { noSuchResponse, WHY_MISSING } from './past';
import { faultAt } from './request';

const notFound = (id: string) =>
  new Problem(404, 'response_not_found', { cause: noSuchResponse(id.slice(0, 256)), fix: WHY_MISSING });

/** These calls have no `user`, so only a header can narrow them to one. */
function scopeOf(call: Call) {
  const user = readHeaders(call)['x-user-id'];
  return { project: call.key.project, environment: call.key.environment, user, anyUser: !user };
}

export const getResponse: Handler = async (call, id, query) => {
  if (id.endsWith('/input_items'))
    throw new Problem(404, 'unknown_url', {
      cause: { en: "A response's input_items cannot be listed.", zh: '不支持列出响应的 input_items。' },
    });
  if (query.get('stream') === 'true')
    throw faultAt('stream', 400, 'invalid_request', {
      en: 'stream: a stored response cannot be streamed again.',
      zh: 'stream：已保存的响应不能再次以流式返回。',
    });
  const stored = await call.services.ports.conversations.responses.get(scopeOf(call), id);
  if (!stored) throw notFound(id);
  answer(call, { ...JSON.parse(stored.response), output: JSON.parse(stored.output) });
};

export const deleteResponse: Handler = async (call, id) => {
  if (!(await call.services.ports.conversations.responses.delete(scopeOf(call), id))) throw notFound(id);
  answer(call, { id, object: 'response', deleted: true });
};
