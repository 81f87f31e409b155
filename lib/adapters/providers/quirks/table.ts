import type { ProviderKind } from '../kinds';
import type { JsonObject } from '../untyped-json';

/** How a model departs from OpenAI's chat completions. With none of these, it is sent the request as it is. */
export type Quirks = {
  /** Settings that it refuses. */
  omit?: string[];
  /** Settings that it insists on. */
  needs?: JsonObject;
  /** When it takes `temperature` and the like. `one` is either `temperature` or `top_p`, and neither with an effort. */
  sampling?: 'never' | 'one' | 'effort_none';
  /** Its name for the output limit. */
  limit?: 'max_tokens' | 'max_completion_tokens';
  /** The values of `reasoning_effort` that it takes. Any other becomes the nearest. */
  efforts?: string[];
  /** It takes a number of thinking tokens in place of an effort. */
  thinkingBudget?: boolean;
  /** The settings that stop it from thinking. */
  thinkingOff?: JsonObject;
  forcedTools?: 'without_thinking' | 'never';
  /** The most that it can be held to: a schema (the default), one whose objects are all closed, any object, or nothing. */
  json?: 'schema' | 'closed_schema' | 'object' | 'none';
  /** It still calls tools while it is held to JSON. A server that enforces JSON by a grammar silently stops. */
  jsonWithTools?: boolean;
  /** Whether `reasoning_content` goes back on every reply or on none. By default it does on tool calls. */
  reasoningBack?: 'always' | 'never';
  /** Its chat template takes one call in a message, only ids of nine characters, or no tool messages at all. */
  toolMessages?: 'single' | 'short_ids' | 'text';
  /** When it must be called through the Responses API. */
  responses?: 'always' | 'with_tools' | 'never';
  /** Its chat template opens `<think>`, so a reply starts inside its reasoning. */
  startsInReasoning?: boolean;
};

type Row = Quirks & { kinds?: ProviderKind[]; model?: RegExp };

/** Settings of open models and their servers, which a prompt's `parameters` would carry to a fallback. */
const OPEN = [
  'enable_thinking',
  'thinking_budget',
  'enable_search',
  'chat_template_kwargs',
  'repetition_penalty',
  'min_p',
];
const GOOGLE = ['generationConfig', 'safetySettings'];
const ANTHROPIC = ['thinking', 'output_config', 'top_k'];

const LOW_TO_HIGH = ['low', 'medium', 'high'];
const LOW_TO_XHIGH = [...LOW_TO_HIGH, 'xhigh'];

const CLAUDE_TO_4_5 = /claude-(3|[a-z]+-4([-.][0-5])?(?![-.]?\d\b))/;
const QWEN: Quirks = { forcedTools: 'without_thinking', thinkingOff: { enable_thinking: false } };
const DEEPSEEK: Quirks = {
  json: 'object',
  reasoningBack: 'always',
  forcedTools: 'without_thinking',
  thinkingOff: { thinking: { type: 'disabled' } },
  efforts: ['none', 'low', 'high', 'xhigh'],
};

/** Every row that matches applies, in order. A family's first row is its newest rule, which an unknown model inherits. */
const TABLE: Row[] = [
  { kinds: ['deepseek', 'qwen', 'ollama'], limit: 'max_tokens' },
  { kinds: ['azure'], limit: 'max_completion_tokens' },

  { model: /^(gpt-\d|o\d)/, omit: [...OPEN, ...GOOGLE, ...ANTHROPIC], jsonWithTools: true, reasoningBack: 'never' },
  { model: /^gpt-[34]/, omit: ['reasoning_effort'] },
  { model: /^(gpt-[5-9]|o\d)/, limit: 'max_completion_tokens' },
  { model: /^(gpt-[5-9](?!-chat)|o\d)/, sampling: 'never', efforts: LOW_TO_XHIGH },
  { model: /^o\d/, efforts: LOW_TO_HIGH },
  { model: /^gpt-5(-|$)/, efforts: ['minimal', ...LOW_TO_HIGH] },
  { model: /^gpt-5\.\d/, sampling: 'effort_none', efforts: ['none', ...LOW_TO_XHIGH] },
  { model: /^gpt-5\.1\b/, efforts: ['none', ...LOW_TO_HIGH] },
  { model: /^gpt-(5\.[6-9]|[6-9])/, responses: 'with_tools' },
  { model: /^(gpt-\d|o\d).*-(pro|codex)\b/, responses: 'always' },

  { kinds: ['anthropic'], omit: [...OPEN, ...GOOGLE, 'logit_bias', 'seed', 'presence_penalty', 'frequency_penalty'] },
  { kinds: ['anthropic'], efforts: ['none', ...LOW_TO_XHIGH], forcedTools: 'without_thinking' },
  { kinds: ['anthropic'], json: 'closed_schema' },
  { model: /claude/, sampling: 'never', jsonWithTools: true },
  { model: /claude-((?!haiku)\w+-5[-.][1-9]\b|\w+-[6-9]\b)/, forcedTools: 'never' },
  { model: /claude-\w+-4[-.]6\b/, sampling: 'one', efforts: ['none', ...LOW_TO_HIGH] },
  { model: CLAUDE_TO_4_5, sampling: 'one', thinkingBudget: true, efforts: undefined },
  { model: /claude-(3|\w+-4(-0|-\d{8})?$)/, json: 'none' },

  {
    kinds: ['gemini'],
    omit: [...OPEN, ...ANTHROPIC, 'logit_bias'].filter((name) => name !== 'top_k'),
    efforts: LOW_TO_HIGH,
    jsonWithTools: true,
  },
  { model: /gemini-3(\.[1-6])?-flash/, efforts: ['minimal', ...LOW_TO_HIGH] },
  { model: /gemini-3-pro/, efforts: ['low', 'high'] },
  { model: /gemini-[12]\b/, jsonWithTools: false, thinkingBudget: true, efforts: undefined },
  { model: /gemini-2\.5-pro/, efforts: ['minimal', ...LOW_TO_XHIGH] },
  { model: /gemini-(1|2\.0)\b/, omit: ['reasoning_effort'] },

  { kinds: ['deepseek'], ...DEEPSEEK },
  { kinds: ['openai'], model: /^deepseek-(v[4-9]|flash|pro)/, ...DEEPSEEK },
  { kinds: ['qwen'], ...QWEN },

  { model: /llama-?3/, toolMessages: 'single' },
  { model: /m[ia]\w*stral|mixtral|codestral|devstral/, toolMessages: 'short_ids' },
  { model: /gemma-?[23]/, toolMessages: 'text' },
  { model: /deepseek-r1|qwq|qwen.*-thinking/, startsInReasoning: true },
];

export const mergeQuirks = (quirks: Quirks, more: Quirks): Quirks => ({
  ...quirks,
  ...more,
  omit: [...(quirks.omit ?? []), ...(more.omit ?? [])],
});

export const quirksOf = (kind: ProviderKind, name: string): Quirks =>
  TABLE.filter(({ kinds, model }) => (kinds?.includes(kind) ?? true) && (model?.test(name.toLowerCase()) ?? true))
    .map(({ kinds: _, model: __, ...quirks }) => quirks)
    .reduce(mergeQuirks, {});
