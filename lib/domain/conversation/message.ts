import { z } from 'zod';
import { worded } from '../parse';
import { foreign } from '../strict';
import { didYouMean } from '../suggest';

/** Where a message came from. Only `raw` enters the history. */
export const MessageSource = z.enum(['raw', 'retrieved', 'generated', 'fallback']);
export type MessageSource = z.infer<typeof MessageSource>;

export const ChatToolCall = z.looseObject({
  id: z.string(),
  type: z.literal('function'),
  function: z.object({ name: z.string(), arguments: z.string() }),
});
export type ChatToolCall = z.infer<typeof ChatToolCall>;

const Part = z.looseObject({ type: z.string(), text: z.string().optional() });

/** A message in OpenAI's shape. */
export const ChatMessage = z.object({
  role: z.enum(['system', 'developer', 'user', 'assistant', 'tool']),
  content: z.union([z.string(), z.array(Part)]).nullish(),
  name: z.string().optional(),
  tool_calls: z.array(ChatToolCall).nullish(),
  tool_call_id: z.string().optional(),
  reasoning_content: z.string().nullish(),
});
export type ChatMessage = z.infer<typeof ChatMessage>;

export const textOf = ({ content }: Pick<ChatMessage, 'content'>): string =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('');

/** Python clients write out the fields that they leave unset. */
const orNull = <Value extends z.ZodType>(value: Value) =>
  value
    .nullable()
    .transform((given) => given ?? undefined)
    .optional();

/** Guards read every character while other turns wait. */
const LONGEST_TEXT = 1_000_000;

const Sent = ChatMessage.extend({
  source: orNull(MessageSource),
  name: orNull(z.string()),
  tool_call_id: orNull(z.string()),
}).refine(
  (message) => textOf(message).length <= LONGEST_TEXT,
  worded({ en: 'has more than 1,000,000 characters of text', zh: '文字超过了 1,000,000 个字符' }),
);

const NEEDED = ['content', 'source', 'tool_calls', 'tool_call_id'] as const;
const KEYS_SEARCHED = 20;

/** Clients add fields of their own. So only a near miss is refused, whose value fits a field that the message lacks. */
function refuseMisspelt(message: z.input<typeof Sent>, context: z.core.$RefinementCtx) {
  if (typeof message !== 'object' || !message) return message;
  for (const key of Object.keys(message).slice(0, KEYS_SEARCHED)) {
    const value = Reflect.get(message, key);
    if (key in Sent.shape || !value?.length) continue;
    const fitting = NEEDED.filter((name) => !(name in message) && Math.abs(name.length - key.length) <= 2);
    const hint = didYouMean(
      key,
      fitting.filter((name) => Sent.shape[name].safeParse(value).success),
    );
    if (!hint) continue;
    const wording = { en: `Unknown field.${hint.en}`, zh: `无法识别这个字段。${hint.zh}` };
    context.addIssue({ code: 'custom', path: [key], ...worded(wording) });
  }
  return message;
}

/** A message as a caller sends it. The source is `raw` unless stated. */
export const SourcedMessage = foreign(z.preprocess(refuseMisspelt, Sent));
export type SourcedMessage = z.infer<typeof SourcedMessage>;

/** Opens the result of a tool that failed, for which this shape has no field. */
export const TOOL_ERROR = 'The tool reported an error.';

export const isInstruction = ({ role }: ChatMessage): boolean => role === 'system' || role === 'developer';

/** The message with each of its texts changed. Images and the like pass through. */
export function mapText<M extends ChatMessage>(message: M, change: (text: string) => string): M {
  const { content } = message;
  if (!content) return message;
  if (typeof content === 'string') return { ...message, content: change(content) };
  return { ...message, content: content.map((part) => (part.text ? { ...part, text: change(part.text) } : part)) };
}
