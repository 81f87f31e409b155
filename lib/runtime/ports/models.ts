import type { Message, ToolCall } from '@/lib/domain/conversation/message';
import type { Attempt, Usage } from '@/lib/domain/conversation/turn';
import type { ModelSettings } from '@/lib/domain/prompt/sections/model';

export type FinishReason = 'stop' | 'length' | 'tool_calls' | 'content_filter';

/** New output. Tool calls are never streamed: gates need them whole. */
export type Delta = { text?: string; reasoning?: string };

export type ModelRequest = {
  project: string;
  /** The bundle's fingerprint, which is part of every cache key. */
  bundle: string;
  /** From the prompt. They win over `parameters`. */
  settings: ModelSettings;
  messages: Message[];
  /** The rest of an OpenAI request: tools, tool_choice, response_format, stop and so on. */
  parameters: Record<string, unknown>;
  signal?: AbortSignal;
  /** Asks for a stream. Once this has been called, a failure is final: no retry and no fallback. */
  onDelta?: (delta: Delta) => void;
  /** Every try is appended, failed ones too. */
  attempts?: Attempt[];
};

export type ModelReply = {
  /** `provider/model` of the one that answered. */
  model: string;
  text: string;
  reasoning: string;
  toolCalls: ToolCall[];
  finishReason: FinishReason;
  usage?: Usage;
  cost?: number;
};

export interface Models {
  /** A whole reply, after retries and fallbacks, or a Problem. Half a reply is never a success. */
  call(request: ModelRequest): Promise<ModelReply>;
}
