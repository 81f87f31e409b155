import { runTurn } from '@/lib/runtime/pipeline';
import type { ReplyMetadata } from '@/lib/runtime/ports/reply-writer';
import { completionJson, createFrames } from '@/lib/runtime/stream/frames';
import type { Call } from '../call/call';
import { CallerHangUp } from '../call/hang-up';
import { turnRequestOf } from '../call/turn-request';
import { type ReplyFormat, writerFor } from '../call/writers';
import { readChatRequest } from './request';

function chatFormat(model: string, includeUsage: boolean): ReplyFormat {
  const headOf = ({ requestId }: ReplyMetadata) => ({ id: `chatcmpl-${requestId}`, model, startedAt: Date.now() });
  return {
    whole: (metadata, reply) => completionJson(headOf(metadata), reply),
    frames(metadata) {
      const frames = createFrames(headOf(metadata));
      return includeUsage
        ? frames
        : { ...frames, finish: (rest, reply) => frames.finish(rest, { ...reply, usage: undefined }) };
    },
  };
}

/** OpenAI's Chat Completions. */
export async function chat(call: Call) {
  const { services, response, key } = call;
  services.ports.models.admit(key);
  const hangUp = new CallerHangUp(response);
  const { asked, stream, includeUsage } = await readChatRequest(call);
  const request = turnRequestOf(call, asked, hangUp);
  const format = chatFormat(request.prompt || (asked.model ?? ''), includeUsage);
  await runTurn(services.ports, request, writerFor(call, format, stream));
}
