import { StringDecoder } from 'node:string_decoder';
import { createParser, type EventSourceMessage, type EventSourceParser } from 'eventsource-parser';
import { jsonSizeFault, parseJson } from '@/lib/domain/json';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { plainFrameText } from './plain-frame';
import type { ReplyBuilder } from './reply-builder';
import { asObject, type JsonObject } from './untyped-json';
import { failureOfEvent, isErrorEvent } from './upstream-error';

/** Adds one of a protocol's JSON objects, a frame or a whole reply, to the reply. */
export type ReadEvent = (event: JsonObject) => void;

const FILLER = /^(ping|keep-?alive|heartbeat)$/i;
/** Room for the log probabilities of a long reply. */
const MOST_VALUES = 2_000_000;

function parseWithinLimits(text: string): unknown {
  const excess = jsonSizeFault(text, MOST_VALUES);
  if (excess) throw new ModelFailure('malformed', excess.cause.en.replace(/^The JSON (.*)\.$/, 'it $1'));
  return parseJson(text);
}

/** Reads a body as events or as one JSON document. Its first character decides, since relays mislabel both. */
export class BodyReader {
  private readonly decoder = new StringDecoder();
  private events?: EventSourceParser;
  private document = '';

  constructor(
    private readonly reply: ReplyBuilder,
    private readonly readEvent: ReadEvent,
  ) {}

  push(bytes: Buffer) {
    let text = this.decoder.write(bytes);
    if (!this.events && !this.document) {
      // This also drops a byte order mark.
      text = text.trimStart();
      if (/^[^{[<]/.test(text)) this.events = createParser({ onEvent: (event) => this.readMessage(event) });
    }
    if (this.events) this.events.feed(text);
    else this.document += text;
  }

  end() {
    // The last event may lack its blank line.
    if (this.events) return this.events.feed('\n\n');
    if (!this.document) return;
    const parsed = parseWithinLimits(this.document);
    if (parsed === undefined) return this.readLines(this.document);
    for (const event of Array.isArray(parsed) ? parsed : [parsed]) this.read(event);
    this.reply.done = true;
  }

  private readMessage({ event, data }: EventSourceMessage) {
    if (this.reply.done || (event && FILLER.test(event))) return;
    const text = event ? undefined : plainFrameText(data);
    if (text !== undefined) return this.reply.text(text);
    const parsed = data[0] === '[' ? undefined : parseWithinLimits(data);
    if (event === 'error') throw failureOfEvent(typeof parsed === 'object' ? asObject(parsed) : { message: data });
    if (parsed === undefined) this.readLines(data);
    else this.read(parsed);
  }

  /** Events that no blank line parts. One that cannot be read may have held text, so it fails the reply. */
  private readLines(data: string) {
    for (const line of data.split('\n').map((part) => part.trim())) {
      if (line === '[DONE]') this.reply.done = true;
      if (this.reply.done) return;
      if (!line || FILLER.test(line)) continue;
      const parsed = parseWithinLimits(line);
      if (parsed === undefined) throw new ModelFailure('malformed', 'it is not JSON');
      this.read(parsed);
    }
  }

  private read(value: unknown) {
    const event = asObject(value);
    if (isErrorEvent(event)) throw failureOfEvent(event);
    this.readEvent(event);
  }
}
