import type { ReadEvent } from '../body-reader';
import type { Fitted } from '../quirks/fit';
import type { ReplyBuilder } from '../reply-builder';
import type { JsonObject } from '../untyped-json';

/** A path under the provider's base URL, with a body unless it is a GET. */
export type UpstreamRequest = { path: string; body?: object };

/** The request for a call, and the reader that fills `reply` from the answer. */
export type Chat = (call: Fitted, reply: ReplyBuilder) => UpstreamRequest & { read: ReadEvent };

/** How one API is spoken. Transport, timeouts and the judging of a reply are shared. */
export type Protocol = {
  headers(apiKey: string): Record<string, string>;
  chat: Chat;
  models: { path: string; read(body: JsonObject): string[] };
  embedding?: {
    batch: number;
    ask(model: string, texts: string[]): UpstreamRequest;
    read(body: JsonObject): unknown[];
  };
};
