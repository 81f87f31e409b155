import { renderTurn } from '@/lib/runtime/pipeline';
import { type Call, headersOf, sendJson } from './call/call';
import { turnRequestOf } from './call/turn-request';
import { readChatRequest } from './chat/request';

/** What the model would be sent, for an app that calls it itself. */
export async function render(call: Call) {
  const { asked } = await readChatRequest(call);
  const request = turnRequestOf(call, { ...asked, original: undefined });
  const { metadata, messages, reply, verdicts } = await renderTurn(call.services.ports, request);
  const { bundle, arm } = metadata;
  const skipped = verdicts.filter(({ reason }) => reason === 'needs_model').map(({ guard }) => guard);
  const body = { bundle, arm, messages, reply, skipped: skipped.length ? skipped : undefined };
  sendJson(call.response, 200, headersOf(metadata), JSON.stringify(body));
}
