import type { ChatToolCall } from '@/lib/domain/conversation/message';
import type { TokenUsage } from '@/lib/domain/conversation/turn';
import { isObject } from '@/lib/domain/json';
import type { ModelReply } from '@/lib/runtime/ports/models';
import { startOfResponse } from '@/lib/runtime/turn/chain';
import type { Body } from './body';
import { packSignatures } from './messages';

/** An item's id holds that of its response, so that a reference to it needs no index of its own. */
export const itemId = (response: string, prefix: 'msg' | 'rs' | 'fc', suffix?: string | number) =>
  `${response.replace('resp', prefix)}${suffix === undefined ? '' : `_${suffix}`}`;
export const responseOfItem = (id: string) => `resp_${id.split('_')[1]}`;

const INCOMPLETE: Partial<Record<ModelReply['finishReason'], string>> = {
  length: 'max_output_tokens',
  content_filter: 'content_filter',
};

const statusOf = ({ finishReason }: ModelReply) => (INCOMPLETE[finishReason] ? 'incomplete' : 'completed');

export const reasoningItem = (id: string, text: string, signatures?: string) => ({
  id,
  type: 'reasoning' as const,
  summary: text ? [{ type: 'summary_text', text }] : [],
  encrypted_content: signatures,
});

/** Chat nests a citation's fields under its type. */
const flatAnnotation = (annotation: unknown) =>
  isObject(annotation) ? { type: annotation.type, ...(annotation[String(annotation.type)] ?? annotation) } : annotation;

export const textPart = (text: string, { annotations = [], logprobs = [] }: Partial<ModelReply['extras']> = {}) => ({
  type: 'output_text' as const,
  text,
  annotations: annotations.map(flatAnnotation),
  logprobs,
});

export const messageItem = (response: string, reply: ModelReply) => ({
  id: itemId(response, 'msg'),
  type: 'message' as const,
  status: statusOf(reply),
  role: 'assistant',
  content: [
    reply.extras?.refusal ? { type: 'refusal' as const, refusal: reply.text } : textPart(reply.text, reply.extras),
  ],
});

/** Signatures are known only at the end of a stream, so they have a reasoning item of their own, before the calls. */
export function callItems(response: string, calls: ChatToolCall[]) {
  const signatures = packSignatures(calls);
  return [
    ...(signatures ? [reasoningItem(itemId(response, 'rs', 'signed'), '', signatures)] : []),
    ...calls.map(({ id, function: called }, index) => ({
      id: itemId(response, 'fc', index),
      type: 'function_call' as const,
      status: 'completed',
      call_id: id,
      name: called.name,
      arguments: called.arguments,
    })),
  ];
}

export const hasMessage = ({ text, toolCalls }: ModelReply) => Boolean(text) || !toolCalls.length;

export const outputOf = (response: string, reply: ModelReply) => [
  ...(reply.reasoning ? [reasoningItem(itemId(response, 'rs'), reply.reasoning)] : []),
  ...(hasMessage(reply) ? [messageItem(response, reply)] : []),
  ...callItems(response, reply.toolCalls),
];
export type OutputItem = ReturnType<typeof outputOf>[number];

/** Clients read the counts without looking whether they are there. */
const usageOf = (
  { input, output, cached = 0, cacheWrites = 0, reasoning = 0 }: TokenUsage = { input: 0, output: 0 },
) => ({
  input_tokens: input,
  input_tokens_details: { cached_tokens: cached, cache_write_tokens: cacheWrites },
  output_tokens: output,
  output_tokens_details: { reasoning_tokens: reasoning },
  total_tokens: input + output,
});

/** All of a response but its output. It is in progress until it has a reply. */
export function responseOf(id: string, model: string, body: Body, reply?: ModelReply) {
  const reason = reply && INCOMPLETE[reply.finishReason];
  return {
    id,
    object: 'response',
    created_at: Math.floor(startOfResponse(id) / 1000),
    status: reply ? statusOf(reply) : 'in_progress',
    error: null,
    incomplete_details: reason ? { reason } : null,
    model,
    usage: reply ? usageOf(reply.usage) : null,
    // The variables are left out: they would be stored without a prompt's masking.
    prompt: body.prompt ? { id: body.prompt.id } : null,
    instructions: body.instructions ?? null,
    previous_response_id: body.previous_response_id || null,
    store: body.store ?? true,
    background: false,
    truncation: 'disabled',
    tools: (body.tools ?? []).map((tool) => ({ parameters: null, strict: null, ...tool })),
    tool_choice: body.tool_choice ?? 'auto',
    parallel_tool_calls: body.parallel_tool_calls ?? true,
    text: { ...body.text, format: body.text?.format ?? { type: 'text' } },
    reasoning: { effort: null, summary: null, ...body.reasoning },
    max_output_tokens: body.max_output_tokens ?? null,
    temperature: body.temperature ?? null,
    top_p: body.top_p ?? null,
    metadata: body.metadata ?? {},
    user: body.user ?? null,
    safety_identifier: body.safety_identifier ?? null,
  };
}
