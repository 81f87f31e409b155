import type { SourcedMessage } from '@/lib/domain/conversation/message';
import { parseRequest } from '@/lib/domain/parse';
import { Problem } from '@/lib/domain/problem';
import { runTurn } from '@/lib/runtime/pipeline';
import type { ModelReply } from '@/lib/runtime/ports/models';
import { responseIdOf } from '@/lib/runtime/turn/chain';
import { readJsonBody } from '../call/body';
import type { Call, Routes } from '../call/call';
import { CallerHangUp } from '../call/hang-up';
import { type ReplyFormat, writerFor } from '../call/writers';
import { Body } from './body';
import { createEvents } from './events';
import { messagesOf } from './messages';
import { branchOf, conversationOf, withoutRepeated, withReferred } from './past';
import { inOwnTerms, requestOf, userOf } from './request';
import { outputOf, responseOf } from './response';
import { deleteResponse, getResponse } from './stored';

function responsesFormat(model: string, body: Body): ReplyFormat {
  return {
    whole({ requestId }, reply) {
      const id = responseIdOf(requestId);
      return JSON.stringify({ ...responseOf(id, model, body, reply), output: outputOf(id, reply) });
    },
    frames({ requestId }) {
      const id = responseIdOf(requestId);
      return createEvents(id, (reply) => responseOf(id, model, body, reply));
    },
  };
}

/** OpenAI's Responses API. What the call refers to is read first, so that the turn gets whole messages. */
async function createResponse(call: Call) {
  const { ports } = call.services;
  const { responses } = ports.conversations;
  ports.models.admit(call.key);
  const hangUp = new CallerHangUp(call.response);
  const body = parseRequest(Body, await readJsonBody(call.request), 400);
  const { previous_response_id: previous, instructions } = body;
  const scope = { project: call.key.project, environment: call.key.environment, user: userOf(call, body) };
  const branch = previous ? await branchOf(responses, scope, previous) : undefined;
  const input = messagesOf(await withReferred(responses, scope, body.input));

  const system: SourcedMessage[] = instructions ? [{ role: 'system', content: instructions }] : [];
  const before = system.concat(branch?.messages ?? []);
  const messages = before.concat(branch ? withoutRepeated(input, branch) : input);
  const request = requestOf(call, body, messages, hangUp);
  const model = request.prompt || (body.model ?? '');
  const describe = (id: string, reply: ModelReply) => ({
    output: JSON.stringify(outputOf(id, reply)),
    response: JSON.stringify(responseOf(id, model, body, reply)),
  });
  request.chain = { branch, inputAt: before.length, describe: body.store === false ? undefined : describe };
  if (branch) request.conversation = conversationOf(branch, request.conversation);

  const writer = writerFor(call, responsesFormat(model, body), Boolean(body.stream));
  const explain = (error: unknown) => (error instanceof Problem ? inOwnTerms(error, body) : writer.explain(error));
  await runTurn(ports, request, { ...writer, explain });
}

export const responsesRoutes: Routes = {
  'POST /v1/responses': createResponse,
  'GET /v1/responses/{id}': getResponse,
  'DELETE /v1/responses/{id}': deleteResponse,
};
