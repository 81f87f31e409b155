// The SDK's declarations are published without any other package, so this file imports nothing.

export type Options = {
  /** Where Reins serves, with or without `/v1`. By default `REINS_URL`, else http://127.0.0.1:3000. */
  url?: string;
  /** A runtime key, which decides the project and the environment. By default `REINS_KEY`. */
  key?: string;
  /** Keeps bundles in this folder, so that `render` works after a restart while the server is away. */
  cacheFolder?: string;
};

export type Values = Record<string, unknown>;

/** Each prompt's input and output, by id. `reins types` writes this for your prompts. */
export type PromptTypes = Record<string, { input: object; output: unknown }>;

export type ToolCall = { id: string; type: 'function'; function: { name: string; arguments: string } };

/** In OpenAI's shape. Only a `raw` message, the default, enters the history. */
export type Message = {
  role: 'system' | 'developer' | 'user' | 'assistant' | 'tool';
  content?: string | ({ type: string } & Values)[] | null;
  name?: string;
  tool_calls?: ToolCall[] | null;
  tool_call_id?: string;
  source?: 'raw' | 'retrieved' | 'generated' | 'fallback';
};

export type Caller = {
  /** Keeps a customer on one arm of a canary. */
  user?: string;
  conversation?: string;
};

type Given<Input> = Record<never, never> extends Input ? { input?: Input } : { input: Input };

export type Turn<Input = object> = Caller &
  Given<Input> & {
    messages?: Message[];
    facts?: Values;
    channel?: string;
    locale?: string;
    device?: string;
    scenario?: string;
  };

export type CallOptions = {
  /** A retry with the same key is answered, and counted, once. */
  idempotencyKey?: string;
  signal?: AbortSignal;
};

export type ChatRequest<Input = object> = Turn<Input> &
  CallOptions & {
    /** Other fields of OpenAI's request, such as `tools` or `stop`. */
    parameters?: Values;
  };

export type LocalCaller = Caller & {
  /** In milliseconds since 1970. With it, a conversation keeps its arm while a canary grows. */
  conversationStartedAt?: number;
};

export type RenderRequest<Input = object> = Turn<Input> &
  LocalCaller & {
    /** The conversation's earlier messages, which you keep. Required with `conversation`. */
    history?: Message[];
    /** Other fields of OpenAI's request, such as your own `tools`. The prompt's settings win over them. */
    parameters?: Values;
  };

export type Served = {
  /** The bundle's fingerprint. */
  bundle: string;
  arm: 'live' | 'canary';
};

export type Usage = {
  prompt_tokens: number;
  completion_tokens: number;
  prompt_tokens_details?: { cached_tokens?: number | null } | null;
};

export type Reply<Output = unknown> = Served & {
  requestId: string;
  text: string;
  /** The text as JSON. Undefined when it is not JSON, such as a preset reply. */
  output: Output | undefined;
  reasoning?: string;
  /** The actions that passed their gates, and calls of your own tools. */
  toolCalls: ToolCall[];
  finishReason: string;
  usage?: Usage;
};

/** Yields the text piece by piece. Leaving the loop early hangs up. */
export type ReplyStream<Output = unknown> = Served &
  AsyncIterable<string> & {
    requestId: string;
    /** Reads what is left, and gives the whole reply. */
    reply(): Promise<Reply<Output>>;
  };

export type Resolved = Served & {
  prompt: string;
  /** True while the server is away, and this is the last good bundle. */
  stale: boolean;
};

export type Rendered = Resolved & {
  /** What to send to the model. */
  messages: Message[];
  /** If set, answer the customer with this and call no model. */
  reply?: string;
  provider: string;
  /** The provider's name for the model. */
  model: string;
  /** The rest of a Chat Completions request: the prompt's settings, over your own. */
  parameters: Readonly<Values>;
  /** True where this conversation may not use emoji. */
  plain: boolean;
  request: RenderRequest;
};

/** What came of a turn for which you called the model. */
export type Outcome = CallOptions & {
  latencyMs: number;
  /** What the customer got. */
  reply?: string;
  /** What the model wrote, if that differs. */
  replyBeforeGuards?: string;
  error?: string;
  model?: string;
  usage?: Usage;
  toolCalls?: ToolCall[];
  refusedActions?: number;
  firstTokenMs?: number;
  frames?: number;
};

export type Feedback = ({ requestId: string } | { conversation: string; user?: string }) & {
  rating?: 1 | 2 | 3 | 4 | 5 | 'up' | 'down';
  comment?: string;
  completed?: boolean;
  escalated?: boolean;
  clicked?: boolean;
  /** What happened after the turn, such as `{ converted: true }`. `false` takes an earlier report back. */
  events?: Record<string, boolean>;
  /** Your own scorers' marks, from 0 to 1. */
  scores?: Record<string, number>;
};
