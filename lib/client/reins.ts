import { sendChat, streamChat } from './chat';
import { ServerConnection } from './connection';
import { ReinsError } from './error';
import type { LocalRenderer } from './local-renderer';
import type {
  ChatRequest,
  Feedback,
  LocalCaller,
  Options,
  Outcome,
  PromptTypes,
  Rendered,
  RenderRequest,
  Reply,
  ReplyStream,
  Resolved,
  Served,
} from './types';

/** A client for one runtime key. Make one and keep it: it holds the bundles. */
export class Reins<Prompts extends PromptTypes = PromptTypes> {
  readonly #connection: ServerConnection;
  readonly #cacheFolder?: string;
  #local?: LocalRenderer;

  constructor(options: Options = {}) {
    const { url = process.env.REINS_URL || 'http://127.0.0.1:3000', key = process.env.REINS_KEY } = options;
    if (!key) throw new ReinsError(0, 'missing_key', 'Pass a runtime key as "key", or set REINS_KEY.');
    if (!/^https?:\/\//.test(url) || !URL.canParse(url))
      throw new ReinsError(0, 'invalid_url', `"${url}" is not an address such as http://127.0.0.1:3000.`);
    this.#connection = new ServerConnection(url, key.trim());
    this.#cacheFolder = options.cacheFolder;
  }

  /** One turn through Reins, with its guards, actions and history. */
  chat<Id extends keyof Prompts & string>(
    prompt: Id,
    request: ChatRequest<Prompts[Id]['input']>,
  ): Promise<Reply<Prompts[Id]['output']>> {
    return sendChat(this.#connection, prompt, request);
  }

  /** The same, streamed. It resolves with the first text. */
  stream<Id extends keyof Prompts & string>(
    prompt: Id,
    request: ChatRequest<Prompts[Id]['input']>,
  ): Promise<ReplyStream<Prompts[Id]['output']>> {
    return streamChat(this.#connection, prompt, request);
  }

  async feedback(feedback: Feedback): Promise<void> {
    await this.#connection.call('/feedback', { body: feedback });
  }

  /** This caller's bundle and arm, worked out in this process. */
  async resolve(prompt: keyof Prompts & string, caller: LocalCaller = {}): Promise<Resolved> {
    return (await this.#start()).resolve(prompt, caller);
  }

  /** What Reins would send the model, worked out in this process, for an app that calls the model itself. */
  async render<Id extends keyof Prompts & string>(
    prompt: Id,
    request: RenderRequest<Prompts[Id]['input']>,
  ): Promise<Rendered> {
    return (await this.#start()).render(prompt, request);
  }

  /** Counts a rendered turn in the ratios and the canary's evidence. Its `requestId` takes feedback. */
  async report(rendered: Rendered, outcome: Outcome): Promise<Served & { requestId: string }> {
    const { prompt, bundle, model, request } = rendered;
    const { history = [], messages = [], user, conversation, channel, scenario, input, facts } = request;
    const { idempotencyKey, signal, ...happened } = outcome;
    const turn = { messages: [...history, ...messages], user, conversation, channel, scenario, input, facts };
    const sent = { body: { prompt, bundle, model, ...turn, ...happened }, idempotencyKey, signal };
    const { body } = await this.#connection.call<Served & { requestId: string }>('/turns', sent);
    return { requestId: body.requestId, bundle: body.bundle, arm: body.arm };
  }

  /** Stops following releases until the next `render`. A process can exit without it. */
  close(): void {
    this.#local?.close();
  }

  /** An app that only chats never starts the compiler. */
  async #start(): Promise<LocalRenderer> {
    if (this.#local) return this.#local;
    const { LocalRenderer } = await import('./local-renderer');
    this.#local ??= new LocalRenderer(this.#connection, this.#cacheFolder);
    return this.#local;
  }
}
