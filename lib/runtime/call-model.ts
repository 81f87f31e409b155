import type { ModelReply, ModelRequest } from './ports/models';
import type { Run } from './run';

type Call = Pick<ModelRequest, 'settings' | 'messages' | 'parameters' | 'onDelta'>;

/** Every call that a turn makes goes through here, so that its tokens and cost are the turn's. */
export async function callModel({ ports, request, turn }: Run, call: Call): Promise<ModelReply> {
  const reply = await ports.models.call({
    project: turn.project,
    bundle: turn.bundle,
    signal: request.signal,
    attempts: turn.trace.attempts,
    key: request.key,
    scenario: request.scenario,
    trial: request.trial,
    ...call,
  });
  const { usage, cost } = reply;
  if (cost !== undefined) turn.cost = (turn.cost ?? 0) + cost;
  if (usage && turn.usage) {
    const { input, output, cached = 0 } = turn.usage;
    turn.usage = { input: input + usage.input, output: output + usage.output, cached: cached + (usage.cached ?? 0) };
  } else turn.usage ??= usage;
  return reply;
}
