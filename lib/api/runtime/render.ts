import { z } from 'zod';
import { renderedCall } from '@/lib/adapters/providers/quirks/rendered-call';
import { parseRequest } from '@/lib/domain/parse';
import { appHistoryFields, openAppHistory } from '@/lib/runtime/app-history';
import { renderTurn } from '@/lib/runtime/pipeline';
import type { RenderPorts } from '@/lib/runtime/ports';
import type { TurnRequest } from '@/lib/runtime/turn/request';
import { type Call, headersOf, sendJson } from './call/call';
import { turnRequestOf } from './call/turn-request';
import { readChatRequest } from './chat/request';

const AppHistory = z.object(appHistoryFields);

/** With `history`, the conversation is the app's, and the one that Reins keeps is not read. */
function renderWithHistory(ports: RenderPorts, request: TurnRequest, given: z.output<typeof AppHistory>) {
  const { history, conversationStartedAt } = given;
  if (!history) return renderTurn(ports, request);
  if (!request.conversation) return renderTurn(ports, { ...request, messages: [...history, ...request.messages] });
  const conversations: RenderPorts['conversations'] = {
    open: openAppHistory({ messages: request.messages, history, conversationStartedAt }),
    archive: (conversation) => ports.conversations.archive(conversation),
  };
  return renderTurn({ ...ports, conversations }, request);
}

/** Which model would be called and what it would be sent, for an app that calls it itself. */
export async function render(call: Call) {
  const { asked } = await readChatRequest(call);
  const { history, conversationStartedAt, ...parameters } = asked.parameters;
  const request = turnRequestOf(call, { ...asked, parameters, original: undefined });
  // Python's client writes out the fields that it leaves unset.
  const kept = parseRequest(
    AppHistory,
    { history: history ?? undefined, conversationStartedAt: conversationStartedAt ?? undefined },
    400,
  );
  const turn = await renderWithHistory(call.services.ports, request, kept);
  const { bundle, arm } = turn.metadata;
  const skipped = turn.verdicts.filter(({ reason }) => reason === 'needs_model').map(({ guard }) => guard);
  const body = {
    prompt: request.prompt,
    bundle,
    arm,
    ...renderedCall(turn, request.parameters),
    skipped: skipped.length ? skipped : undefined,
  };
  sendJson(call.response, 200, headersOf(turn.metadata), JSON.stringify(body));
}
