import type { ReadEvent } from '../body-reader';
import type { Fitted } from '../quirks/fit';
import type { ReplyBuilder } from '../reply-builder';
import type { Fields } from '../untyped-json';

/** A path under the provider's base URL, with a body unless it is a GET. */
export type Ask = { path: string; body?: object };

/** The request for a call, and the reader that fills `reply` from the answer. */
export type Chat = (call: Fitted, reply: ReplyBuilder) => Ask & { read: ReadEvent };

/** How one API is spoken. Transport, timeouts and the judging of a reply are shared. */
export type Protocol = {
  headers(apiKey: string): Record<string, string>;
  chat: Chat;
  models: { path: string; read(body: Fields): string[] };
  embedding?: { batch: number; ask(model: string, texts: string[]): Ask; read(body: Fields): unknown[] };
};
