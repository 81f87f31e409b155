import { parametersOf } from '@/lib/runtime/model/call';
import { renderTurn, runTurn } from '@/lib/runtime/pipeline';
import type { TurnRequest } from '@/lib/runtime/turn/request';
import { type Call, type Routes, sendJson } from '../call/call';
import { CallerHangUp } from '../call/hang-up';
import { turnRequestOf } from '../call/turn-request';
import { messageWriter } from './reply';
import { readMessagesRequest } from './request';
import { decliningThreads } from './threads';

async function readTurn(call: Call) {
  call.services.ports.models.admit(call.key);
  const hangUp = new CallerHangUp(call.response);
  const { asked, body } = await readMessagesRequest(call);
  return { request: turnRequestOf(call, asked, hangUp), body };
}

async function createMessage(call: Call) {
  const { request, body } = await readTurn(call);
  await runTurn(call.services.ports, request, messageWriter(call, request, body));
}

/** Of what the model would be sent, which is nothing where a guard or a plugin answers. */
async function tokensOf({ services: { ports } }: Call, request: TurnRequest): Promise<number> {
  const { project, passThrough, signal } = request;
  if (passThrough) {
    const { messages, parameters } = request;
    return ports.models.countTokens({ project, ...passThrough, messages, parameters, signal });
  }
  const { reply, settings, messages, json, ...rendered } = await renderTurn(ports, request);
  if (reply) return 0;
  const parameters = parametersOf(rendered.parameters, settings);
  return ports.models.countTokens({ project, model: settings.use, messages, parameters, json, signal });
}

async function countTokens(call: Call) {
  const { response, requestId } = call;
  const json = JSON.stringify({ input_tokens: await tokensOf(call, (await readTurn(call)).request) });
  sendJson(
    response,
    200,
    [
      ['x-request-id', requestId],
      ['request-id', requestId],
    ],
    json,
  );
}

/** Anthropic's Messages API. */
export const messagesRoutes: Routes = {
  'POST /v1/messages': decliningThreads(createMessage),
  'POST /v1/messages/count_tokens': countTokens,
};
