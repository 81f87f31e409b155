import { textOf } from '@/lib/domain/conversation/message';
import type { ProviderCall } from '@/lib/runtime/ports/models';
import type { Quirks } from '../quirks/table';
import { ReplyBuilder } from '../reply-builder';

/** An app that is passed through may ask for think tags itself, and may have given its model cause to say nothing. */
function startPassedReply({ messages, parameters, onDelta }: ProviderCall) {
  const readsTags = messages.some((message) => textOf(message).includes('<think>'));
  const mayStop = messages.at(-1)?.role === 'tool' || Boolean(parameters.stop);
  return new ReplyBuilder(onDelta, readsTags ? 'as_written' : 'in_text', (reason) => mayStop || reason !== 'stop');
}

/** Holding a reply costs nothing unless it is on its way to a client, so only then must the model be known for it. */
export function startReply(call: ProviderCall, quirks: Quirks = {}): ReplyBuilder {
  const { onDelta } = call;
  if (call.original) return startPassedReply(call);
  if (call.startsInReasoning || quirks.startsInReasoning) return new ReplyBuilder(onDelta, 'probably_reasoning');
  return new ReplyBuilder(onDelta, onDelta ? 'in_text' : 'possibly_reasoning');
}

/** The app gets Anthropic's own blocks, of which none need be text. */
export const startNativeReply = ({ onDelta }: ProviderCall) => new ReplyBuilder(onDelta, 'as_written', () => true);
