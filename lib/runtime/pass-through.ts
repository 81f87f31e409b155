import { Problem } from '@/lib/domain/problem';
import type { ModelSettings } from '@/lib/domain/prompt/sections/model';
import { TurnModels } from './model/turn-models';
import { withOrigins } from './origins';
import type { Ports } from './ports';
import type { Reservation } from './ports/conversations';
import type { ReplyWriter } from './ports/reply-writer';
import type { StartedTurn } from './stages/assign';
import { commitAnswer } from './stages/commit';
import { readMessages } from './stages/read-messages';
import { rebuildStream } from './stages/rebuild-stream';
import { record } from './stages/record';
import { TurnLog } from './turn/log';
import { nothingToAnswer } from './turn/problems';
import type { TurnRequest } from './turn/request';

/** As patient as the official clients are. An app with a shorter timeout hangs up, which ends the call. */
const settingsFor = (use: string): ModelSettings => ({
  use,
  fallback: [],
  timeout: 600_000,
  retries: 2,
  breaker: true,
});

/** The app chose the model, so a wrong name is its own mistake, and not worth its client's retries. */
export const asAppsOwn = (error: unknown) =>
  error instanceof Problem && error.code === 'model_not_found'
    ? new Problem(404, error.code, { cause: error.details.cause })
    : error;

/**
 * A turn with no bundle, and so with none of the stages that could change a word:
 *
 *   call model → rebuild stream → record
 */
export async function passThrough(
  ports: Ports,
  request: TurnRequest,
  model: string,
  writer: ReplyWriter,
  reservation?: Reservation,
) {
  const turn: StartedTurn = {
    request,
    startedAt: ports.now(),
    bundle: { fingerprint: '' },
    release: '',
    arm: 'live',
    reservation,
  };
  const io = { ports, log: new TurnLog(), models: new TurnModels(ports.models, request, '') };
  const stream = rebuildStream(ports, turn, writer);
  const sent = withOrigins(request.messages);
  const { messages } = sent;
  const input = { ...readMessages({ ...request, messages }, undefined, io.log), prompts: [] };
  io.log.report('messages', sent);
  io.log.report('model', model);
  const call = { settings: settingsFor(model), messages, parameters: request.parameters, onDelta: stream.send };
  try {
    if (!messages.length) throw nothingToAnswer();
    const reply = await io.models.call(call);
    const answer = { reply, raw: reply.text };
    await commitAnswer(io, turn, input, answer);
    record(io, turn, input, stream.end(answer));
  } catch (error) {
    record(io, turn, input, stream.fail(asAppsOwn(error)));
  }
}
