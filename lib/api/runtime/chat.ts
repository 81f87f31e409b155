import { renderTurn, runTurn } from '@/lib/runtime/pipeline';
import type { ReplyWriter } from '@/lib/runtime/ports/reply-writer';
import { completionJson, createFrames } from '@/lib/runtime/stream/frames';
import { createPacer } from '@/lib/runtime/stream/pacer';
import { asProblem } from '../unexpected';
import { type Call, errorBody, type HeaderList, headersOf, sendJson, sendProblem } from './call';
import { CallerHangUp } from './hang-up';
import { readTurnRequest } from './turn-request';

const STREAM_HEADERS: HeaderList = [
  ['content-type', 'text/event-stream; charset=utf-8'],
  ['cache-control', 'no-cache, no-transform'],
  // Or nginx holds frames back until its buffer is full.
  ['x-accel-buffering', 'no'],
];

const headOf = (requestId: string, model: string) => ({ id: `chatcmpl-${requestId}`, model, startedAt: Date.now() });

function jsonWriter(call: Call, model: string): ReplyWriter {
  let headers: HeaderList = [];
  let requestId = '';
  return {
    begin(heading) {
      headers = headersOf(heading);
      requestId = heading.requestId;
    },
    end: (reply) => void sendJson(call.response, 200, headers, completionJson(headOf(requestId, model), reply)),
    fail: (problem) => sendProblem(call, headers, problem),
    explain: (error) => asProblem(error, call.services.log),
  };
}

/** The status goes out with the first text, so that a failure before it is an ordinary error. */
function streamWriter(call: Call, model: string, includeUsage: boolean): ReplyWriter {
  const { request, response } = call;
  let headers: HeaderList = [];
  let frames: ReturnType<typeof createFrames>;
  const open = () => (response.headersSent ? response : response.writeHead(200, headers.concat(STREAM_HEADERS)));
  const pacer = createPacer((delta) => {
    if (response.headersSent) return void response.write(frames.delta(delta));
    // If the whole reply has already arrived, its end then shares this write.
    response.cork();
    setImmediate(() => response.writableEnded || response.uncork());
    open().write(frames.delta(delta));
  });
  return {
    begin(heading) {
      headers = headersOf(heading);
      frames = createFrames(headOf(heading.requestId, model));
    },
    onDelta: pacer.push,
    end(reply) {
      open().end(frames.finish(pacer.end(), includeUsage ? reply : { ...reply, usage: undefined }));
      return reply.text || reply.reasoning ? pacer.redraws(reply.frames) : undefined;
    },
    fail(problem) {
      pacer.end();
      if (response.headersSent) response.end(frames.error(errorBody(problem, request)));
      else sendProblem(call, headers, problem);
    },
    explain: (error) => asProblem(error, call.services.log),
  };
}

export async function chat(call: Call) {
  const { services, response, key } = call;
  services.ports.models.admit(key);
  const { turnRequest, stream, includeUsage } = await readTurnRequest(call, new CallerHangUp(response));
  const { prompt } = turnRequest;
  await runTurn(
    services.ports,
    turnRequest,
    stream ? streamWriter(call, prompt, includeUsage) : jsonWriter(call, prompt),
  );
}

export async function render(call: Call) {
  const { turnRequest } = await readTurnRequest(call);
  const { metadata, messages, reply, verdicts } = await renderTurn(call.services.ports, turnRequest);
  const { bundle, arm } = metadata;
  const skipped = verdicts.filter(({ reason }) => reason === 'needs_model').map(({ guard }) => guard);
  const body = { bundle, arm, messages, reply, skipped: skipped.length ? skipped : undefined };
  sendJson(call.response, 200, headersOf(metadata), JSON.stringify(body));
}
