import { z } from 'zod';
import { type ChatMessage, MessageSource, textOf } from '@/lib/domain/conversation/message';
import { worded } from '@/lib/domain/parse';
import { MOST_REQUEST_MESSAGES } from '@/lib/runtime/turn/request-fields';
import { Absent } from '../call/turn-request';

const LONGEST_TEXT = 1_000_000;

type Part = Exclude<NonNullable<ChatMessage['content']>, string>[number];

/** Refuses a `type` outside these by its own name, which a union's list of the others would not give. */
export function ofType<Schema extends z.ZodType>(
  types: string[],
  schema: Schema,
  fallback?: (given: object) => string,
) {
  return z.preprocess((given, context) => {
    if (typeof given !== 'object' || !given) return given;
    const type = Reflect.get(given, 'type') ?? fallback?.(given);
    if (typeof type === 'string' && !types.includes(type)) {
      const name = type.slice(0, 60).toWellFormed();
      const en = `"${name}" is not supported. Use ${types.join(', ')}`;
      context.addIssue({
        code: 'custom',
        path: ['type'],
        ...worded({ en, zh: `不支持“${name}”。可用：${types.join('、')}` }),
      });
    }
    return fallback ? { ...given, type } : given;
  }, schema);
}

const GivenPart = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['input_text', 'output_text', 'text']), text: z.string() }),
  z.object({ type: z.literal('refusal'), refusal: z.string() }),
  z.object({
    type: z.literal('input_image'),
    file_id: Absent(
      'is not supported: send image_url, which may be a data URL',
      '不受支持：请改用 image_url，可以是 data URL',
    ),
    image_url: z.string(),
    detail: z.string().nullish(),
  }),
  z
    .object({
      type: z.literal('input_file'),
      file_url: Absent('is not supported: send the file as file_data', '不受支持：请用 file_data 发送文件'),
      file_data: z.string().nullish(),
      file_id: z.string().nullish(),
      filename: z.string().nullish(),
    })
    .refine(
      ({ file_data, file_id, file_url }) => file_data || file_id || file_url,
      worded({ en: 'needs file_data or file_id', zh: '需要 file_data 或 file_id' }),
    ),
  z.object({ type: z.literal('input_audio'), input_audio: z.object({ data: z.string(), format: z.string() }) }),
]);
const PARTS = ['input_text', 'output_text', 'text', 'refusal', 'input_image', 'input_file', 'input_audio'];

function chatPart(part: z.output<typeof GivenPart>): Part {
  if (part.type === 'input_audio') return part;
  if (part.type === 'input_image') {
    const detail = part.detail && part.detail !== 'auto' ? { detail: part.detail } : {};
    return { type: 'image_url', image_url: { url: part.image_url, ...detail } };
  }
  if (part.type !== 'input_file') return { type: 'text', text: part.type === 'refusal' ? part.refusal : part.text };
  const { type: _, ...file } = part;
  return { type: 'file', file: Object.fromEntries(Object.entries(file).filter(([, value]) => value != null)) };
}

/** Many providers take parts only where one of them is not text. */
function chatContent(given: string | z.output<typeof GivenPart>[]): string | Part[] {
  if (typeof given === 'string') return given;
  const parts = given.map(chatPart);
  return parts.every(({ type }) => type === 'text') ? parts.map(({ text }) => text).join('\n') : parts;
}

const TOO_LONG = worded({ en: 'has more than 1,000,000 characters of text', zh: '文字超过了 1,000,000 个字符' });
export const Text = z.string().refine((text) => text.length <= LONGEST_TEXT, TOO_LONG);
const Content = z
  .union([z.string(), z.array(ofType(PARTS, GivenPart))])
  .transform(chatContent)
  .refine((content) => textOf({ content }).length <= LONGEST_TEXT, TOO_LONG);

const Texts = z.array(z.object({ text: z.string() })).nullish();

export const Item = ofType(
  ['message', 'function_call', 'function_call_output', 'reasoning', 'item_reference'],
  z.discriminatedUnion('type', [
    z.object({
      type: z.literal('message'),
      role: z.enum(['user', 'assistant', 'system', 'developer']),
      content: Content,
      source: MessageSource.nullish(),
    }),
    z.object({ type: z.literal('function_call'), call_id: z.string(), name: z.string(), arguments: z.string() }),
    z.object({ type: z.literal('function_call_output'), call_id: z.string(), output: Content }),
    z.object({ type: z.literal('reasoning'), summary: Texts, content: Texts, encrypted_content: z.string().nullish() }),
    z.object({ type: z.literal('item_reference'), id: z.string().max(256) }),
  ]),
  (given) => ('id' in given && !('role' in given) ? 'item_reference' : 'message'),
);
export type Item = z.output<typeof Item>;

export const Input = z
  .union([Text, z.array(Item).max(MOST_REQUEST_MESSAGES)])
  .nullish()
  .transform((input): Item[] =>
    typeof input === 'string' ? [{ type: 'message', role: 'user', content: input }] : (input ?? []),
  );
