import type { ChatMessage, ChatToolCall } from '@/lib/domain/conversation/message';
import type { Attempt, TokenUsage } from '@/lib/domain/conversation/turn';
import type { ModelSettings } from '@/lib/domain/prompt/sections/model';

/** For a million tokens. */
export type Price = { input: number; output: number; cached?: number };

export type FinishReason = 'stop' | 'length' | 'tool_calls' | 'content_filter';

/** One of Anthropic's blocks. The input of a tool's may be the JSON text `partial_json`. */
export type ContentBlock = { type: string; [field: string]: unknown };

/** The reply to a Messages call that went upstream as it is, with its signatures, citations and server tools. */
export type NativeMessage = { content: ContentBlock[]; [field: string]: unknown };

/**
 * New output, in whole characters. Tool calls are never streamed: gates need them whole. `native` is all of the reply
 * so far, and goes on growing.
 */
export type Delta = { text?: string; reasoning?: string; native?: NativeMessage };
export type Send = (delta: Delta) => void;

/** The part of an AbortSignal that is used, since making a real one costs microseconds a turn. */
export type AbortSignalLike = {
  readonly aborted: boolean;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
};

/** A call as the app wrote it, without Reins's own fields. A provider that speaks the same API is sent just this. */
export type OriginalCall = {
  api: 'chat' | 'responses' | 'messages';
  body: Record<string, unknown>;
  /** Those that change the reply, such as `anthropic-beta`. */
  headers?: Record<string, string>;
};

export type ModelRequest = {
  project: string;
  /** The bundle's fingerprint, which is part of every cache key. */
  bundle: string;
  /** From the prompt. They win over `parameters`. */
  settings: ModelSettings;
  messages: ChatMessage[];
  /** The rest of an OpenAI request: tools, tool_choice, response_format, stop and so on. */
  parameters: Record<string, unknown>;
  /** The output contract wants JSON, and the messages say so. A model that can be held to it is. */
  json?: { schema?: Record<string, unknown> };
  /** Present when the call is passed through.  */
  original?: OriginalCall;
  signal?: AbortSignalLike;
  /** Asks for a stream. Once this has been called, a failure is final: no retry and no fallback. */
  onDelta?: Send;
  /** Asks for a stream without `onDelta`: the timeout is between tokens, and any failure can still be retried. */
  stream?: boolean;
  /** Every try is appended, failed ones too. */
  attempts?: Attempt[];
  /** Called with what a reply had used by the time that it broke off. */
  onBrokenOff?: (used: Pick<ModelReply, 'usage' | 'cost'>) => void;
  /** The id of the key that pays, and what the tokens are reported under. */
  key?: string;
  scenario?: string;
  /** Context that the messages do not show. Cached replies are never shared across it. */
  cacheScope?: string;
  /** In the playground or the sandbox: no cache and no breaker, and no fallback hides a rejected setting. */
  simulated?: boolean;
};

/** What a provider says about its reply. */
export type ReplyExtras = {
  /** The text that they describe. */
  text: string;
  /** The model declined, and the text says so. */
  refusal?: boolean;
  /** The one that ended the reply. Most providers do not say. */
  stopSequence?: string;
  annotations?: unknown[];
  citations?: unknown[];
  logprobs?: unknown[];
};

export type ModelReply = {
  /** `provider/model` of the one that answered. */
  model: string;
  text: string;
  reasoning: string;
  toolCalls: ChatToolCall[];
  finishReason: FinishReason;
  /** How many of the upstream's frames held output. */
  frames: number;
  extras?: ReplyExtras;
  native?: NativeMessage;
  /** The settings that the model does not take as they were given. */
  adapted?: string[];
  /** Its reasoning came in the text, with a closing tag and no opening one. */
  startedInReasoning?: boolean;
  usage?: TokenUsage;
  cost?: number;
  /** It came from the exact-match cache. */
  cached?: boolean;
  /** Takes it out of that cache. A reply that a guard refuses would otherwise be refused until it expires. */
  uncache?: () => void;
};

export type EmbedRequest = { project: string; key?: string; model: string; texts: string[] };

/** The body of a call to OpenAI's embeddings API, and what its answer holds. */
export type EmbeddingsCall = { model: string; input: unknown; dimensions?: unknown };
export type Embeddings = { vectors: (number[] | string)[]; tokens?: number };

export interface Models {
  /** A whole reply, after retries and fallbacks, or a Problem. Half a reply is never a success. */
  call(request: ModelRequest): Promise<ModelReply>;
  /** One vector for each text, in order. */
  embed(request: EmbedRequest): Promise<number[][]>;
  /** An app's own call to `provider`, with retries. */
  passEmbeddings(
    request: Pick<ModelRequest, 'project' | 'key' | 'scenario' | 'signal'> & { provider: string; body: EmbeddingsCall },
  ): Promise<Required<Embeddings>>;
  /** Whether the provider of a `provider/model` is sent a call in this API as it is. */
  speaks(project: string, model: string, api: OriginalCall['api']): boolean;
  /** The input tokens of a call to a `provider/model`, by its provider's count or else by an estimate. */
  countTokens(
    request: Pick<ModelRequest, 'project' | 'messages' | 'parameters' | 'json' | 'original' | 'signal'> & {
      model: string;
    },
  ): Promise<number>;
  /** What a provider says that it serves. */
  list(project: string, provider: string): Promise<string[]>;
  /** Counts one request against a key's limits, or throws a 429 Problem. */
  admit(key: { id: string; limits: unknown }): void;
  priceOf(project: string, model: string): Price | undefined;
}

/** One try of one model. `model` is the provider's name for it. */
export type ProviderCall = Pick<ModelRequest, 'messages' | 'parameters' | 'json' | 'original' | 'signal'> & {
  model: string;
  timeout: number;
  /** Asks for a stream. */
  stream?: boolean;
  onDelta?: ModelRequest['onDelta'];
  /** The sandbox has seen this model's replies start inside their reasoning. */
  startsInReasoning?: boolean;
};

/** What an adapter implements. It rejects with a ModelFailure. */
export interface Provider {
  complete(call: ProviderCall): Promise<ModelReply>;
  embed(model: string, texts: string[]): Promise<number[][]>;
  passEmbeddings(body: EmbeddingsCall, signal?: AbortSignalLike): Promise<Embeddings>;
  listModels(): Promise<string[]>;
  speaks?(api: OriginalCall['api']): boolean;
  /** Nothing if it cannot count. */
  countTokens?(call: ProviderCall): Promise<number | undefined>;
}
