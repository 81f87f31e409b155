import { type ChatMessage, type ChatToolCall, isInstruction, textOf } from '@/lib/domain/conversation/message';
import { parseJson } from '@/lib/domain/json';
import { ModelFailure } from '@/lib/runtime/model/failure';
import { asArray, asObject, asText, type JsonObject } from './untyped-json';

/** What the APIs that are not OpenAI's need to read out of an OpenAI request. */
export type ContentPart = { text: string } | { mediaType: string; data: string } | { url: string };

export const THINKING_BUDGETS: Record<string, number> = {
  minimal: 1024,
  low: 2048,
  medium: 8192,
  high: 16_384,
  xhigh: 24_576,
};

/** Fields of an OpenAI request that are translated, or that mean nothing elsewhere. Any other goes as it is. */
const OPENAI_ONLY = new Set(
  `model messages stream stream_options n user temperature top_p max_tokens max_completion_tokens stop tools tool_choice
  parallel_tool_calls response_format reasoning_effort seed presence_penalty frequency_penalty logit_bias logprobs
  top_logprobs store metadata service_tier prompt_cache_key safety_identifier modalities verbosity`.split(/\s+/),
);

/** A caller could otherwise replace the released prompt, or slip words past the guards. */
const WOVEN =
  /^(system|system_?instruction|instructions|contents|input|prompt|cached_?content|conversation|previous_response_id)$/i;

export function nativeFields(parameters: JsonObject): JsonObject {
  if (parameters.logprobs) throw new ModelFailure('rejected', 'it gives no "logprobs"');
  return Object.fromEntries(
    Object.entries(parameters).filter(
      ([name, value]) => value !== undefined && !OPENAI_ONLY.has(name) && !WOVEN.test(name),
    ),
  );
}

/** These APIs take instructions apart from the turns. */
export const systemTextOf = (messages: ChatMessage[]) =>
  messages
    .filter(isInstruction)
    .map(textOf)
    .filter((text) => text.trim());

export function partsOf({ content }: ChatMessage): ContentPart[] {
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  return parts.flatMap((part: JsonObject): ContentPart[] => {
    if (part.type === 'text') return asText(part.text).trim() ? [{ text: asText(part.text) }] : [];
    const url = asText(asObject(part.image_url).url) || asText(part.image_url) || asText(asObject(part.file).file_data);
    if (!url) throw new ModelFailure('rejected', `it takes no content of type "${asText(part.type).slice(0, 40)}"`);
    const inline = /^data:([^;,]+)[^,]*;base64,/.exec(url.slice(0, 200));
    return [inline ? { mediaType: asText(inline[1]), data: url.slice(inline[0].length) } : { url }];
  });
}

/** Joins neighbours of one role and drops empty turns, both of which these APIs refuse. */
export function alternateRoles(turns: { role: string; parts: unknown[] }[]) {
  const joined: typeof turns = [];
  for (const turn of turns) {
    const last = joined.at(-1);
    if (last?.role === turn.role) last.parts.push(...turn.parts);
    else if (turn.parts.length) joined.push(turn);
  }
  return joined;
}

export const functionsOf = (parameters: JsonObject) =>
  asArray(parameters.tools)
    .map(asObject)
    .map((tool) => {
      if (!tool.function)
        throw new ModelFailure('rejected', `it takes no tool of type "${asText(tool.type).slice(0, 40)}"`);
      return asObject(tool.function);
    });

export const forcedFunction = (parameters: JsonObject) =>
  asText(asObject(asObject(parameters.tool_choice).function).name);
export const argumentsOf = (call: ChatToolCall) => asObject(parseJson(call.function.arguments));
export const stopsOf = ({ stop }: JsonObject) => (stop ? [stop].flat() : undefined);
export const outputLimit = (parameters: JsonObject) => parameters.max_completion_tokens ?? parameters.max_tokens;
export const responseSchemaOf = (parameters: JsonObject) =>
  asObject(asObject(parameters.response_format).json_schema).schema;
export const asksForJson = (parameters: JsonObject) =>
  asText(asObject(parameters.response_format).type).startsWith('json');
