import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { extractJson } from '@/lib/domain/contract/json';
import { parseJson } from '@/lib/domain/json';
import { type ErrorBody, requestIdOf, type ServerConnection } from './connection';
import { ReinsError } from './error';
import type { ChatRequest, Reply, ReplyStream, Served, ToolCall, Usage } from './types';

const PATH = '/chat/completions';
/** The prompt's own timeouts and retries end a turn long before this. */
const SILENCE_MS = 15 * 60_000;

type ReplyPart = {
  content?: string | null;
  reasoning_content?: string;
  tool_calls?: (ToolCall & { index?: number })[];
};
type Piece = ErrorBody & {
  choices?: { message?: ReplyPart; delta?: ReplyPart; finish_reason?: string }[];
  usage?: Usage;
};

function callOf(prompt: string, request: ChatRequest, streaming: object) {
  // Whatever else it holds goes along, so that the server refuses a misspelt field by name.
  const { messages, user, parameters, idempotencyKey, signal, ...reins } = request;
  const body = { ...parameters, ...streaming, model: prompt, messages, user, reins };
  return { body, idempotencyKey, signal, timeoutMs: SILENCE_MS };
}

const metadataOf = (response: IncomingMessage) => ({
  requestId: requestIdOf(response),
  bundle: response.headers['x-reins-bundle'] as string,
  arm: response.headers['x-reins-arm'] as Served['arm'],
});

function replyOf(response: IncomingMessage, pieces: Piece[]): Reply {
  const choices = pieces.flatMap(({ choices = [] }) => choices);
  const parts = choices.flatMap(({ message, delta }) => message ?? delta ?? []);
  const text = parts.map(({ content }) => content ?? '').join('');
  return {
    ...metadataOf(response),
    text,
    output: parseJson(extractJson(text)),
    reasoning: parts.map(({ reasoning_content }) => reasoning_content ?? '').join('') || undefined,
    toolCalls: parts.flatMap(({ tool_calls = [] }) => tool_calls.map(({ index: _, ...call }) => call)),
    finishReason: choices.at(-1)?.finish_reason ?? 'stop',
    usage: pieces.at(-1)?.usage,
  };
}

export async function sendChat(connection: ServerConnection, prompt: string, request: ChatRequest): Promise<Reply> {
  const { response, body } = await connection.call<Piece>(PATH, callOf(prompt, request, { stream: false }));
  return replyOf(response, [body]);
}

async function* eventsOf(response: IncomingMessage) {
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data) });
  for await (const text of response.setEncoding('utf8')) {
    parser.feed(text);
    yield* events.splice(0);
  }
}

export async function streamChat(
  connection: ServerConnection,
  prompt: string,
  request: ChatRequest,
): Promise<ReplyStream> {
  const streaming = { stream: true, stream_options: { include_usage: true } };
  const response = await connection.open(PATH, callOf(prompt, request, streaming));
  const metadata = metadataOf(response);
  const pieces: Piece[] = [];
  let isWhole = false;
  let failure: ErrorBody['error'];

  /** Half a reply is never a success. */
  function requireWhole(cause?: unknown) {
    if (isWhole) return;
    request.signal?.throwIfAborted();
    const { code = 'incomplete_reply', message = 'The stream ended before the reply did.' } = failure ?? {};
    throw new ReinsError(502, code, message, { requestId: metadata.requestId, cause });
  }

  async function* read() {
    try {
      for await (const data of eventsOf(response)) {
        isWhole ||= data === '[DONE]';
        if (isWhole) continue;
        const piece: Piece = JSON.parse(data);
        pieces.push(piece);
        failure ??= piece.error;
        const text = piece.choices?.[0]?.delta?.content;
        if (text) yield text;
      }
    } catch (error) {
      requireWhole(error);
    }
    requireWhole();
  }

  const texts = read();
  return {
    ...metadata,
    [Symbol.asyncIterator]: () => texts,
    async reply() {
      while (!(await texts.next()).done);
      requireWhole();
      return replyOf(response, pieces);
    },
  };
}
