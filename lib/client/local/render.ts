import { z } from 'zod';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { isInstruction, SourcedMessage } from '@/lib/domain/conversation/message';
import { parseRequest } from '@/lib/domain/parse';
import { type ModelSettings, splitModelName } from '@/lib/domain/prompt/sections/model';
import { parametersOf } from '@/lib/runtime/model/call';
import { chooseModel } from '@/lib/runtime/model/table';
import type { Ports } from '@/lib/runtime/ports';
import { type Run, startRun } from '@/lib/runtime/run';
import { prepare } from '@/lib/runtime/stages/check-input';
import { messagesOf } from '@/lib/runtime/stages/weave';
import { Id, MOST_MESSAGES, turnFields } from '@/lib/runtime/turn/request-fields';
import { ReinsError } from '../error';
import type { Message, Values } from '../types';

const Request = z.strictObject({
  messages: z.array(SourcedMessage).max(MOST_MESSAGES).default([]),
  history: z.array(SourcedMessage).optional(),
  user: Id,
  conversationStartedAt: z.number().optional(),
  ...turnFields,
});
type Request = z.output<typeof Request>;

/** Through JSON, so that a date or an undefined becomes what the server would have been sent. */
export const readRequest = (request: object): Request =>
  parseRequest(Request, JSON.parse(JSON.stringify(request)), 400);

export const needsServer = (prompt: string, what: string) =>
  new ReinsError(0, 'needs_server', `"${prompt}" ${what}, which only the server can do. Use chat() or stream().`);

const settingsMade = new WeakMap<ModelSettings, { provider: string; model: string; parameters: Values }>();

export function settingsOf(settings: ModelSettings) {
  let made = settingsMade.get(settings);
  if (!made) {
    const parameters = Object.freeze(JSON.parse(JSON.stringify(parametersOf({}, settings))));
    made = { ...splitModelName(settings.use), parameters };
    settingsMade.set(settings, made);
  }
  return made;
}

/** The ports that rendering can reach. */
function portsFor(prompt: string, context?: Values): Ports {
  const refuse = (what: string) => () => Promise.reject(needsServer(prompt, what));
  return {
    context: { business: () => context, lookUp: refuse('looks up the user'), feedback: refuse('reads feedback') },
    conversations: { archive: refuse("searches the user's other conversations") },
    plugins: { outline: refuse('runs plugins') },
  } satisfies { [Port in keyof Ports]?: Partial<Ports[Port]> } as unknown as Ports;
}

/** The pipeline goes on without these, and the result would not be what a turn through Reins is sent. */
function refuseGaps({ turn }: Run) {
  for (const { guard, reason } of turn.trace.verdicts) {
    if (reason === 'lookup_failed') throw needsServer(turn.prompt, 'looks up the user or their feedback');
    if (reason === 'needs_model') throw needsServer(turn.prompt, `asks a model for its ${guard}`);
  }
}

function conversationOf({ conversation, user, history }: Request): Run['conversation'] {
  if (!conversation && !history) return;
  if (!conversation || !history) {
    const message = `"conversation" and "history" go together: render() cannot read the history that Reins keeps. Pass the earlier messages as "history", or [] for a first turn.`;
    throw new ReinsError(400, 'invalid_request', message);
  }
  const messages = history.filter((message) => !isInstruction(message));
  const address = { project: '', environment: '', user, conversation };
  return { address, life: 0, turns: [{ position: 0, at: 0, messages }] };
}

/** The server's own steps before the model, over ports that have no database. */
export async function renderFully(bundle: Bundle, request: Request, context?: Values) {
  const { prompt } = bundle.lock;
  const { messages, user, conversation, channel, locale, device, scenario, input, facts } = request;
  const run = startRun(
    portsFor(prompt, context),
    {
      requestId: '',
      project: '',
      environment: '',
      prompt,
      messages,
      user,
      conversation,
      channel,
      locale,
      device,
      scenario,
      input: input ?? undefined,
      facts: facts ?? undefined,
      parameters: {},
    },
    { served: { bundle, release: '', arm: 'live' }, startedAt: Date.now(), conversation: conversationOf(request) },
  );
  run.rendering = true;
  const shortcut = await prepare(run);
  refuseGaps(run);
  return {
    messages: messagesOf(run) as Message[],
    reply: shortcut?.text,
    plain: run.plain,
    ...settingsOf(chooseModel(run.prompt.model, run.scope)),
  };
}
