import { ModelFailure } from '@/lib/runtime/model/failure';
import { asObject, asText, type JsonObject } from './untyped-json';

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

export const stopsOf = ({ stop }: JsonObject) => (stop ? [stop].flat() : undefined);
export const outputLimit = (parameters: JsonObject) => parameters.max_completion_tokens ?? parameters.max_tokens;
export const responseSchemaOf = (parameters: JsonObject) =>
  asObject(asObject(parameters.response_format).json_schema).schema;
export const asksForJson = (parameters: JsonObject) =>
  asText(asObject(parameters.response_format).type).startsWith('json');
