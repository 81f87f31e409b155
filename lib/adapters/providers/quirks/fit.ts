import { jsonInstruction } from '@/lib/domain/contract/json';
import type { ChatMessage } from '@/lib/domain/conversation/message';
import type { ProviderCall } from '@/lib/runtime/ports/models';
import { asksForJson, outputLimit, responseSchemaOf } from '../parameters';
import { forcedFunction } from '../tool-calls';
import { asArray, asObject, asText, type JsonObject } from '../untyped-json';
import { closedSchema } from './closed-schema';
import { fitMessages, withInstruction } from './fit-messages';
import type { Quirks } from './table';

const EFFORTS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh'];
const SAMPLING = ['temperature', 'top_p', 'top_k', 'presence_penalty', 'frequency_penalty', 'logit_bias'];

/** A call as its model takes it. */
export type Fitted = ProviderCall & Draft & { quirks: Quirks };

type Draft = {
  messages: ChatMessage[];
  parameters: JsonObject;
  /** The settings that are not sent as they were given. */
  adapted: string[];
  /** Its `response_format` is the contract's, which the caller did not ask for. */
  addsSchema?: boolean;
};

export const usesResponses = ({ quirks: { responses }, parameters }: Fitted) =>
  responses === 'always' || (responses === 'with_tools' && asArray(parameters.tools).length > 0);

function set({ parameters, adapted }: Draft, name: string, value: unknown) {
  if (parameters[name] != null && parameters[name] !== value && !adapted.includes(name)) adapted.push(name);
  parameters[name] = value;
}

function stopThinking(draft: Draft, { thinkingOff = { thinking: undefined } }: Quirks) {
  if (draft.parameters.reasoning_effort === 'none') draft.parameters.reasoning_effort = undefined;
  set(draft, 'reasoning_effort', undefined);
  for (const [name, value] of Object.entries(thinkingOff)) set(draft, name, value);
}

export const isToolForced = ({ tool_choice: choice }: JsonObject) =>
  choice === 'required' || Boolean(forcedFunction({ tool_choice: choice }));

function fitToolChoice(draft: Draft, quirks: Quirks) {
  const { parameters } = draft;
  // OpenAI refuses a choice among no tools, which the other protocols allow.
  if ((parameters.tool_choice === 'auto' || parameters.tool_choice === 'none') && !asArray(parameters.tools).length)
    parameters.tool_choice = undefined;
  if (!quirks.forcedTools || !isToolForced(parameters)) return;
  if (quirks.forcedTools === 'without_thinking') return stopThinking(draft, quirks);
  const name = forcedFunction(parameters);
  draft.messages = withInstruction(
    draft.messages,
    `You must now call ${name ? `the tool ${name}` : 'one of your tools'}.`,
  );
  set(draft, 'tool_choice', 'auto');
}

function fitEffort(draft: Draft, quirks: Quirks) {
  const { efforts, thinkingOff } = quirks;
  const asked = EFFORTS.indexOf(asText(draft.parameters.reasoning_effort));
  if (asked === 0 && thinkingOff) return stopThinking(draft, quirks);
  if (asked < 0 || !efforts) return;
  set(draft, 'reasoning_effort', efforts.find((effort) => EFFORTS.indexOf(effort) >= asked) ?? efforts.at(-1));
}

function fitSampling(draft: Draft, { sampling }: Quirks) {
  const { reasoning_effort: effort, thinking, temperature } = draft.parameters;
  if (!sampling || (sampling === 'effort_none' && effort === 'none')) return;
  const thinks = (effort ?? 'none') !== 'none' || (asObject(thinking).type ?? 'disabled') !== 'disabled';
  if (sampling !== 'one' || thinks) for (const name of SAMPLING) set(draft, name, undefined);
  else if (temperature != null) set(draft, 'top_p', undefined);
}

const schemaFormat = (schema: unknown) => ({ type: 'json_schema', json_schema: { name: 'reply', schema } });

/** The caller's own schema comes first. The contract checks the reply either way. */
function addSchema(draft: Draft, schema: unknown, { jsonWithTools }: Quirks) {
  const { parameters } = draft;
  const mayCallTools = asArray(parameters.tools).length > 0 && parameters.tool_choice !== 'none';
  if (!schema || responseSchemaOf(parameters) || (mayCallTools && !jsonWithTools)) return;
  parameters.response_format = schemaFormat(schema);
  draft.addsSchema = true;
}

function fitJson(draft: Draft, quirks: Quirks) {
  if (!asksForJson(draft.parameters) || !quirks.json || quirks.json === 'schema') return;
  const schema = responseSchemaOf(draft.parameters);
  if (!schema && quirks.json === 'object') return;
  const closed = schema && quirks.json === 'closed_schema' && closedSchema(schema);
  if (closed) {
    draft.parameters.response_format = schemaFormat(closed);
    return;
  }
  draft.messages = withInstruction(draft.messages, jsonInstruction(schema));
  const anyObject = quirks.json === 'object' && asObject(schema).type !== 'array';
  set(draft, 'response_format', anyObject ? { type: 'json_object' } : undefined);
}

/** Leaves out or rewrites what this model would refuse, and keeps as much of its meaning as the model allows. */
export function fitCall(call: ProviderCall, quirks: Quirks): Fitted {
  const draft: Draft = {
    messages: fitMessages(call.messages, quirks),
    parameters: { ...call.parameters },
    adapted: [],
  };
  const { parameters } = draft;
  for (const [name, value] of Object.entries(quirks.needs ?? {})) set(draft, name, value);
  fitToolChoice(draft, quirks);
  fitEffort(draft, quirks);
  fitSampling(draft, quirks);
  addSchema(draft, call.json?.schema, quirks);
  fitJson(draft, quirks);
  for (const name of quirks.omit ?? []) if (name in parameters) set(draft, name, undefined);
  const limit = outputLimit(parameters);
  if (quirks.limit && limit != null)
    Object.assign(parameters, { max_tokens: undefined, max_completion_tokens: undefined, [quirks.limit]: limit });
  return { ...call, ...draft, quirks, stream: call.stream || Boolean(call.onDelta) };
}
