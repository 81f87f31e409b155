import { THINKING_BUDGETS } from '@/lib/adapters/providers/parameters';
import type { Values } from '@/lib/runtime/turn/request';
import type { Body } from './schema';

/** Anthropic enforces a schema with optional fields too, for which OpenAI would refuse the whole call. */
function mayBeStrict(schema: unknown): boolean {
  if (typeof schema !== 'object' || !schema) return true;
  const { type, properties, required, additionalProperties, allOf, oneOf } = schema as Values;
  if (allOf || oneOf) return false;
  if ([type].flat().includes('object')) {
    const needed = new Set(Array.isArray(required) ? required : []);
    if (additionalProperties !== false || Object.keys(properties ?? {}).some((name) => !needed.has(name))) return false;
  }
  return Object.values(schema).every(mayBeStrict);
}

function toolsOf({ tools, tool_choice: choice }: Body): Values {
  if (!tools?.length) return {};
  const functions = tools.map(({ name, description, input_schema, input_examples: examples, strict }) => ({
    name,
    description:
      [description, examples?.length && `Example inputs: ${JSON.stringify(examples)}`].filter(Boolean).join('\n\n') ||
      undefined,
    parameters: input_schema,
    strict: (strict && mayBeStrict(input_schema)) || undefined,
  }));
  return {
    tools: functions.map((declared) => ({ type: 'function', function: declared })),
    parallel_tool_calls: choice?.disable_parallel_tool_use ? false : undefined,
  };
}

function toolChoiceOf({ tool_choice: choice }: Body) {
  if (choice?.type === 'tool') return { type: 'function', function: { name: choice.name } };
  if (choice?.type === 'any') return 'required';
  return choice?.type;
}

function effortOf({ thinking, output_config }: Body) {
  const effort = output_config?.effort === 'max' ? 'xhigh' : output_config?.effort;
  if (thinking?.type === 'disabled') return 'none';
  if (thinking?.type !== 'enabled') return effort ?? (thinking && 'medium');
  // The efforts that every reasoning model takes, and the greatest that keeps within the budget.
  return ['high', 'medium'].find((name) => (THINKING_BUDGETS[name] as number) <= thinking.budget_tokens) ?? 'low';
}

function formatOf({ output_config, output_format }: Body) {
  const schema = (output_config?.format ?? output_format)?.schema;
  return schema && { type: 'json_schema', json_schema: { name: 'reply', schema, strict: mayBeStrict(schema) } };
}

/** The settings in the terms of Chat Completions. */
export function parametersOf(body: Body): Values {
  const { max_tokens, temperature, top_p, top_k, stop_sequences: stops } = body;
  const parameters = {
    max_tokens,
    temperature,
    top_p,
    top_k,
    stop: stops?.length ? stops : undefined,
    ...toolsOf(body),
    tool_choice: toolChoiceOf(body),
    reasoning_effort: effortOf(body),
    response_format: formatOf(body),
  };
  return Object.fromEntries(Object.entries(parameters).filter(([, value]) => value != null));
}
