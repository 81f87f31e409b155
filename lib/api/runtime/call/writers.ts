import type { Delta, ModelReply } from '@/lib/runtime/ports/models';
import type { ReplyMetadata, ReplyWriter } from '@/lib/runtime/ports/reply-writer';
import { createPacer } from '@/lib/runtime/stream/pacer';
import { asProblem } from '../../unexpected';
import { type Call, type HeaderList, headersOf, sendJson } from './call';
import { errorBody, sendProblem } from './errors';

/** One reply's server-sent events. What each returns is written at once, and the first must open the reply. */
export type Frames = {
  delta(delta: Delta): string;
  /** `rest` is the text that no frame has held yet. */
  finish(rest: Delta, reply: ModelReply): string;
  error(body: ReturnType<typeof errorBody>): string;
};

/** All that differs between protocols on the way out. */
export type ReplyFormat = {
  whole(metadata: ReplyMetadata, reply: ModelReply): string;
  frames(metadata: ReplyMetadata): Frames;
  headers?(metadata: ReplyMetadata): HeaderList;
};

const STREAM_HEADERS: HeaderList = [
  ['content-type', 'text/event-stream; charset=utf-8'],
  ['cache-control', 'no-cache, no-transform'],
  // Or nginx holds frames back until its buffer is full.
  ['x-accel-buffering', 'no'],
];

function jsonWriter(call: Call, format: ReplyFormat): ReplyWriter {
  let headers: HeaderList = [];
  let metadata: ReplyMetadata;
  return {
    begin(heading) {
      headers = (format.headers ?? headersOf)(heading);
      metadata = heading;
    },
    end: (reply) => void sendJson(call.response, 200, headers, format.whole(metadata, reply)),
    fail: (problem) => sendProblem(call, headers, problem),
    explain: (error) => asProblem(error, call.services.log),
  };
}

/** The status goes out with the first text, so that a failure before it is an ordinary error. */
function streamWriter(call: Call, format: ReplyFormat): ReplyWriter {
  const { request, response } = call;
  let headers: HeaderList = [];
  let frames: Frames;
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
      headers = (format.headers ?? headersOf)(heading);
      frames = format.frames(heading);
    },
    onDelta: pacer.push,
    end(reply) {
      open().end(frames.finish(pacer.end(), reply));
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

export const writerFor = (call: Call, format: ReplyFormat, stream: boolean): ReplyWriter =>
  stream ? streamWriter(call, format) : jsonWriter(call, format);
