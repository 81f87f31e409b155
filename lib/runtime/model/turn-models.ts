import type { Message } from '@/lib/domain/conversation/message';
import type { Turn } from '@/lib/domain/conversation/turn';
import { Problem } from '@/lib/domain/problem';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { ModelSettings } from '@/lib/domain/prompt/sections/model';
import type { ModelReply, ModelRequest } from '../ports/models';
import type { Run } from '../run';
import { withoutForgeries } from '../weave/tags';
import { addUsage } from './price';

type Call = Pick<ModelRequest, 'settings' | 'messages' | 'parameters' | 'json' | 'onDelta' | 'stream'>;

function addUsed(turn: Turn, { usage, cost }: Pick<ModelReply, 'usage' | 'cost'>) {
  if (cost === undefined) turn.unpriced = true;
  else turn.cost = (turn.cost ?? 0) + cost;
  if (usage) turn.usage = turn.usage ? addUsage(turn.usage, usage) : usage;
}

/** Every call that a reply waits for goes through here, so that its tokens and cost are the turn's. */
export async function callModel({ ports, request, turn }: Run, call: Call): Promise<ModelReply> {
  const { settings, messages, parameters, json, onDelta, stream } = call;
  const reply = await ports.models.call({
    project: turn.project,
    bundle: turn.bundle,
    settings,
    messages,
    parameters,
    json,
    onDelta,
    stream,
    signal: request.signal,
    attempts: turn.trace.attempts,
    onBrokenOff: (used) => addUsed(turn, used),
    key: request.key,
    scenario: request.scenario ?? turn.prompt,
    trial: request.trial,
    cacheScope: settings.cache
      ? JSON.stringify([request.environment, request.user, request.input, request.facts])
      : undefined,
  });
  addUsed(turn, reply);
  return reply;
}

/** For a classifier, a judge or a summary. What shapes the prompt's replies, such as their length, does not apply. */
export const sideSettings = ({ model }: Prompt, use: string | undefined): ModelSettings => ({
  use: use ?? model.use,
  fallback: use ? [] : model.fallback,
  timeout: model.timeout,
  retries: model.retries,
  breaker: model.breaker,
});

/** A side question. Undefined if the model fails, which the attempts show: each guard knows what that means for it. */
export async function askModel(run: Run, use: string | undefined, messages: Message[]): Promise<string | undefined> {
  try {
    const call = { settings: sideSettings(run.prompt, use), messages: messages.map(withoutForgeries), parameters: {} };
    return (await callModel(run, call)).text;
  } catch (error) {
    if (!(error instanceof Problem) || run.request.signal?.aborted) throw error;
  }
}
