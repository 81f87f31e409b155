import type { EmbeddingsCall, OriginalCall } from '@/lib/runtime/ports/models';
import type { ReadEvent } from '../body-reader';
import type { Fitted } from '../quirks/fit';
import type { ReplyBuilder } from '../reply-builder';
import type { JsonObject } from '../untyped-json';

/** A path under the provider's base URL, with a body unless it is a GET. */
export type UpstreamRequest = { path: string; body?: object; headers?: Record<string, string> };

/** The request for a call, and the reader that fills `reply` from the answer. */
export type Chat = (call: Fitted, reply: ReplyBuilder) => UpstreamRequest & { read: ReadEvent };

export type PassThrough = (original: OriginalCall, reply: ReplyBuilder) => ReturnType<Chat>;

/** How one API is spoken. Transport, timeouts and the judging of a reply are shared. */
export type Protocol = {
  headers(apiKey: string): Record<string, string>;
  chat: Chat;
  /** For each API that it shares with apps, how their calls are sent as they are. */
  passThrough?: Partial<Record<OriginalCall['api'], PassThrough>>;
  /** A tool's result may hold images and files. */
  attachmentsInResults?: boolean;
  /** Where the API counts the tokens of a call without making it. */
  count?: { ask(call: Fitted): UpstreamRequest; read(body: JsonObject): number };
  models: { path: string; read(body: JsonObject): string[] };
  embedding?: {
    batch: number;
    ask(model: string, texts: string[], dimensions?: unknown): UpstreamRequest;
    /** An app's call as it is, where the API is OpenAI's. */
    passThrough?(body: EmbeddingsCall): UpstreamRequest;
    read(body: JsonObject): unknown[];
  };
};
