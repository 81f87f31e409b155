import { z } from 'zod';
import { renderedCall } from '@/lib/adapters/providers/quirks/rendered-call';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { SourcedMessage } from '@/lib/domain/conversation/message';
import { parseRequest } from '@/lib/domain/parse';
import { appHistoryFields, openAppHistory } from '@/lib/runtime/app-history';
import { renderTurn } from '@/lib/runtime/pipeline';
import type { RenderPorts } from '@/lib/runtime/ports';
import type { TurnCaches } from '@/lib/runtime/ports/caches';
import { Id, MOST_REQUEST_MESSAGES, RequestValues, turnFields } from '@/lib/runtime/turn/request-fields';
import { ReinsError } from './error';
import type { Message, Values } from './types';

const Request = z.strictObject({
  messages: z.array(SourcedMessage).max(MOST_REQUEST_MESSAGES).default([]),
  user: Id,
  parameters: RequestValues,
  ...appHistoryFields,
  ...turnFields,
});
type Request = z.output<typeof Request>;

/** Through JSON, so that a date or an undefined becomes what the server would have been sent. */
export const readRequest = (request: object): Request =>
  parseRequest(Request, JSON.parse(JSON.stringify(request)), 400);

export const needsServer = (prompt: string, what: string) =>
  new ReinsError(0, 'needs_server', `"${prompt}" ${what}, which only the server can do. Use chat() or stream().`);

/** The app keeps the history, and there is no database to ask. */
function localPorts(bundle: Bundle, request: Request, caches: TurnCaches, context?: Values): RenderPorts {
  const refuse = (what: string) => () => Promise.reject(needsServer(bundle.lock.prompt, what));
  return {
    now: Date.now,
    caches,
    bundles: { assign: async () => ({ bundle, release: '', arm: 'live' }) },
    context: { business: () => context, lookUp: refuse('looks up the user'), feedback: refuse('reads feedback') },
    conversations: {
      open: openAppHistory(request),
      archive: refuse("searches the user's other conversations"),
    },
    models: { embed: refuse('matches rows by embeddings') },
    plugins: { outline: refuse('runs plugins'), call: refuse('runs plugins') },
  };
}

/** The server's own stages before the model. */
export async function renderLocally(bundle: Bundle, request: Request, caches: TurnCaches, context?: Values) {
  const { prompt } = bundle.lock;
  const { history, conversationStartedAt: _, input, facts, parameters, ...fields } = request;
  if (!request.conversation !== !history) {
    const message = `"conversation" and "history" go together: render() cannot read the history that Reins keeps. Pass the earlier messages as "history", or [] for a first turn.`;
    throw new ReinsError(400, 'invalid_request', message);
  }
  const turn = await renderTurn(localPorts(bundle, request, caches, context), {
    ...fields,
    requestId: '',
    project: '',
    environment: '',
    prompt,
    input: input ?? undefined,
    facts: facts ?? undefined,
    parameters: parameters ?? {},
  });
  // The pipeline goes on without these, and the result would not be what a turn through Reins is sent.
  for (const { guard, reason } of turn.verdicts) {
    if (reason === 'lookup_failed') throw needsServer(prompt, 'looks up the user or their feedback');
    if (reason === 'needs_model') throw needsServer(prompt, `asks a model for its ${guard}`);
  }
  const call = renderedCall(turn, parameters ?? {});
  // A copy, since some of its values are the bundle's own.
  const settings: Values = Object.freeze(JSON.parse(JSON.stringify(call.parameters)));
  return { ...call, messages: call.messages as Message[], parameters: settings };
}
