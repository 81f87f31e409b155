import { z } from 'zod';
import { worded } from '@/lib/domain/parse';
import { Id, RequestValues } from '@/lib/runtime/turn/request-fields';
import { Absent, oneTextReply, ownFields } from '../call/turn-request';
import { Input, ofType, Text } from './input';

/** A field that passes only with the value that asks for nothing. */
const Unused = (isUnused: (value: unknown) => boolean, en: string, zh: string) =>
  z.custom(isUnused, worded({ en, zh })).nullish();

const Schema = z.record(z.string(), z.unknown());

const Tool = ofType(
  ['function'],
  z.object({
    type: z.literal('function'),
    name: z.string(),
    description: z.string().nullish(),
    parameters: Schema.nullish(),
    strict: z.boolean().nullish(),
  }),
);

const Named = z.object({ type: z.literal('function'), name: z.string() });
const ToolChoice = z.union([
  z.enum(['auto', 'none', 'required']),
  ofType(
    ['function', 'allowed_tools'],
    z.discriminatedUnion('type', [
      Named,
      z.object({
        type: z.literal('allowed_tools'),
        mode: z.enum(['auto', 'required']).default('auto'),
        tools: z.array(ofType(['function'], Named)),
      }),
    ]),
  ),
]);

const Format = ofType(
  ['text', 'json_object', 'json_schema'],
  z.discriminatedUnion('type', [
    z.object({ type: z.enum(['text', 'json_object']) }),
    z.object({
      type: z.literal('json_schema'),
      name: z.string(),
      description: z.string().nullish(),
      schema: Schema,
      strict: z.boolean().nullish(),
    }),
  ]),
);

const Reasoning = z.strictObject({
  effort: z.string().nullish(),
  summary: z.string().nullish(),
  generate_summary: z.string().nullish(),
  context: Unused((context) => context === 'auto' || context === 'current_turn', 'is not supported', '不受支持'),
  mode: Unused((mode) => mode === 'standard', 'is not supported', '不受支持'),
});

export const LOGPROBS = 'message.output_text.logprobs';

/** Most of these describe items that no reply here has. */
const Include = z.enum([
  LOGPROBS,
  'reasoning.encrypted_content',
  'message.input_image.image_url',
  'file_search_call.results',
  'web_search_call.results',
  'web_search_call.action.sources',
  'computer_call_output.output.image_url',
  'code_interpreter_call.outputs',
]);

const Prompt = z.strictObject({
  id: z.string().max(1000),
  version: Absent('is not supported: the release decides which version answers', '不受支持：由发布决定使用哪个版本'),
  variables: RequestValues,
});

const ChatOnly = (instead: string) =>
  Absent(`belongs to Chat Completions: use ${instead}`, `属于 Chat Completions：请改用 ${instead}`);

/** Any other field goes to the model as it is, as in Chat Completions. */
export const Body = z.looseObject({
  ...ownFields,
  model: z.string().max(1000).nullish(),
  prompt: Prompt.nullish(),
  input: Input,
  instructions: Text.nullish(),
  previous_response_id: z.string().max(256).nullish(),
  store: z.boolean().nullish(),
  stream: z.boolean().nullish(),
  stream_options: Schema.nullish(),
  tools: z.array(Tool).nullish(),
  tool_choice: ToolChoice.nullish(),
  parallel_tool_calls: z.boolean().nullish(),
  max_tool_calls: z.int().nullish(),
  text: z.strictObject({ format: Format.nullish(), verbosity: z.string().nullish() }).nullish(),
  reasoning: Reasoning.nullish(),
  max_output_tokens: z.int().positive().nullish(),
  temperature: z.number().nullish(),
  top_p: z.number().nullish(),
  top_logprobs: z.int().nonnegative().nullish(),
  include: z.array(Include).nullish(),
  metadata: Schema.nullish(),
  service_tier: z.string().nullish(),
  user: Id,
  safety_identifier: Id,
  conversation: Absent(
    'is not supported: use previous_response_id, or reins.conversation',
    '不受支持：请改用 previous_response_id 或 reins.conversation',
  ),
  background: Unused((on) => on === false, 'is not supported: use stream', '不受支持：请改用 stream'),
  truncation: Unused(
    (how) => how === 'disabled',
    'must be "disabled": give the prompt a memory, or send fewer items',
    '必须为“disabled”：请为提示词设置记忆，或减少发送的内容',
  ),
  context_management: Unused((steps) => Array.isArray(steps) && !steps.length, 'is not supported', '不受支持'),
  messages: ChatOnly('input'),
  functions: ChatOnly('tools'),
  function_call: ChatOnly('tool_choice'),
  ...oneTextReply,
});
export type Body = z.output<typeof Body>;
