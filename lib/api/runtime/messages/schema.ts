import { z } from 'zod';
import { MessageSource } from '@/lib/domain/conversation/message';
import { worded } from '@/lib/domain/parse';
import { Id, MOST_REQUEST_MESSAGES } from '@/lib/runtime/turn/request-fields';
import { ownFields } from '../call/turn-request';

const nativeOnly = (what = '') => ({
  en: `${what && `"${what}" `}is supported only in a call that is passed through to an Anthropic provider`,
  zh: `${what && `“${what}”`}仅在直通到 Anthropic 模型服务的调用中受支持`,
});
/** Clients write out some features that they do not use, as null, false or an empty list. */
const Unused = z
  .custom((value) => value == null || value === false || (Array.isArray(value) && !value.length), worded(nativeOnly()))
  .optional();

function typeOf(value: unknown): string | undefined {
  const type = (value as { type?: unknown } | null)?.type;
  return typeof type === 'string' ? type : undefined;
}

/** Refuses an object by the name of its `type`, unless that is one of these. */
const ofType = (...types: string[]) =>
  z.unknown().superRefine((value, context) => {
    const type = typeOf(value);
    if (type === undefined || types.includes(type)) return;
    context.addIssue({ code: 'custom', path: ['type'], ...worded(nativeOnly(type.slice(0, 60).toWellFormed())) });
  });

type Typed = z.ZodObject<{ type: z.ZodLiteral<string> }>;
const oneOf = <Forms extends [Typed, ...Typed[]]>(...forms: Forms) =>
  ofType(...forms.map(({ shape }) => shape.type.value)).pipe(z.discriminatedUnion('type', forms));

const typed = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape });

const JsonObject = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  worded({ en: 'must be an object', zh: '必须是对象' }),
);

const Uncited = z.object({ enabled: Unused }).nullish();

const Text = typed('text', { text: z.string() });

// Any other type, or a data URL, could carry text that no guard reads.
const Image = typed('image', {
  source: oneOf(
    typed('base64', { media_type: z.enum(['image/jpeg', 'image/png', 'image/gif', 'image/webp']), data: z.string() }),
    typed('url', { url: z.url({ protocol: /^https?$/ }) }),
  ),
});

const Document = typed('document', {
  source: oneOf(
    typed('base64', { media_type: z.literal('application/pdf'), data: z.string() }),
    typed('text', { data: z.string() }),
    typed('content', { content: z.union([z.string(), z.array(oneOf(Text, Image))]) }),
  ),
  title: z.string().nullish(),
  context: z.string().nullish(),
  citations: Uncited,
});

const SearchResult = typed('search_result', {
  source: z.string(),
  title: z.string(),
  content: z.array(Text),
  citations: Uncited,
});

const ToolUse = typed('tool_use', { id: z.string().min(1), name: z.string().min(1), input: JsonObject });
const Thinking = typed('thinking', { thinking: z.string() });
const RedactedThinking = typed('redacted_thinking', { data: z.string() });

const Tool = ofType('custom').pipe(
  z.object({
    name: z.string().min(1),
    description: z.string().nullish(),
    input_schema: JsonObject,
    input_examples: z.array(z.unknown()).nullish(),
    strict: z.boolean().nullish(),
    allowed_callers: z.array(z.literal('direct')).nullish(),
  }),
);

const serial = { disable_parallel_tool_use: z.boolean().nullish() };
const ToolChoice = oneOf(
  typed('auto', serial),
  typed('any', serial),
  typed('none', serial),
  typed('tool', { name: z.string().min(1), ...serial }),
);

const shown = { display: z.string().nullish() };
const ThinkingSetting = oneOf(
  typed('enabled', { budget_tokens: z.int().positive(), ...shown }),
  typed('adaptive', shown),
  typed('disabled', shown),
);

const Format = typed('json_schema', { schema: JsonObject });
const OutputConfig = z
  .object({ effort: z.enum(['low', 'medium', 'high', 'xhigh', 'max']).nullish(), format: Format.nullish() })
  .catchall(Unused);

/** The thinking of earlier turns is never sent again, so that much of it holds already. */
const ContextManagement = z.object({ edits: z.array(ofType('clear_thinking_20251015')).nullish() });

/** They change the price or the speed of a reply, and not the reply. */
const hints = Object.fromEntries(
  ['cache_control', 'service_tier', 'speed'].map((name) => [name, z.unknown().optional()]),
);

/**
 * What can be translated. A body that goes upstream as it is, `native`, is read only for the trace: the provider judges
 * it, and what has no translation is shown by its type.
 */
function bodyOf(native: boolean) {
  const Other = native ? z.unknown() : Unused;
  const setting = <Value extends z.ZodType>(value: Value) =>
    (native ? value.nullish().catch(undefined) : value.nullish()) as z.ZodOptional<z.ZodNullable<Value>>;
  const byType = ({ value }: { value: unknown }) => ({ type: 'text', text: `[${typeOf(value) ?? ''}]` });
  const contentOf = <Block extends z.ZodType>(block: Block) =>
    z.union([z.string(), z.array((native ? block.catch(byType as never) : block) as Block)]);

  const ToolResult = typed('tool_result', {
    tool_use_id: z.string().min(1),
    content: contentOf(oneOf(Text, Image, Document, SearchResult)).nullish(),
    is_error: z.boolean().nullish(),
    status: z.enum(['completed', 'failed']).nullish(),
  });
  const from = <Role extends string, Block extends z.ZodType>(role: Role, block: Block) =>
    z.object({ role: z.literal(role), content: contentOf(block), source: MessageSource.nullish() }).catchall(Other);
  const Message = z.discriminatedUnion('role', [
    from('user', oneOf(Text, Image, Document, SearchResult, ToolResult)),
    from('assistant', oneOf(Text, ToolUse, Thinking, RedactedThinking)),
    from('system', oneOf(Text)),
  ]);

  return z
    .object({
      ...ownFields,
      ...hints,
      model: z.unknown().optional(),
      messages: z.array(Message).max(MOST_REQUEST_MESSAGES).default([]),
      system: contentOf(oneOf(Text)).nullish(),
      stream: z.boolean().nullish(),
      metadata: z.object({ user_id: Id }).nullish(),
      max_tokens: setting(z.int().positive()),
      temperature: setting(z.number().min(0).max(1)),
      top_p: setting(z.number().min(0).max(1)),
      top_k: setting(z.int().min(0)),
      stop_sequences: setting(z.array(z.string().min(1))),
      tools: setting(z.array(Tool)),
      tool_choice: setting(ToolChoice),
      thinking: setting(ThinkingSetting),
      output_config: setting(OutputConfig),
      output_format: setting(Format),
      context_management: setting(ContextManagement),
    })
    .catchall(Other);
}

export const TranslatedBody = bodyOf(false);
export const NativeBody = bodyOf(true);
export type Body = z.output<typeof TranslatedBody>;

export const PREFILL = {
  en: `a prefilled reply ${nativeOnly().en}. End with a user's message`,
  zh: `预填的回复${nativeOnly().zh}。请以 user 消息结尾`,
};
