import { z } from 'zod';
import { SourcedMessage } from '@/lib/domain/conversation/message';
import { parseRequest, worded } from '@/lib/domain/parse';
import type { Wording } from '@/lib/domain/wording';
import type { OriginalCall } from '@/lib/runtime/ports/models';
import type { Values } from '@/lib/runtime/turn/request';
import { readJsonBody } from '../call/body';
import type { Call } from '../call/call';
import { destinationOf } from '../call/destination';
import type { Asked } from '../call/turn-request';
import { chatMessagesOf } from './dialogue';
import { parametersOf } from './parameters';
import { type Body, NativeBody, PREFILL, TranslatedBody } from './schema';
import { sealedThinking } from './sealed-thinking';
import { noThreads } from './threads';

const Named = z.object({ model: z.string().max(1000).nullish() });

/** Throws what `parseRequest` would, for a fault that shows only in the translation. */
const refuse = (path: PropertyKey[], wording: Wording) =>
  parseRequest(
    z.unknown().superRefine((_, context) => context.addIssue({ code: 'custom', path, ...worded(wording) })),
    null,
    400,
  );

function messagesOf(call: Call, { system, messages }: Body, native: boolean): SourcedMessage[] {
  const sealed = sealedThinking(call);
  function translate(message: Body['messages'][number], path: PropertyKey[]): SourcedMessage[] {
    const { source } = message;
    return chatMessagesOf(message, sealed).map((translated) => {
      // Only its length can be at fault.
      const tooLong = SourcedMessage.safeParse(translated).error?.issues[0];
      if (tooLong?.code === 'custom') refuse(path, tooLong.params?.wording);
      return source ? { ...translated, source } : translated;
    });
  }
  // The input guards read what follows the last reply, and most models would not continue one.
  const last = messages.findLastIndex(({ role, source }) => role !== 'system' && (source ?? 'raw') === 'raw');
  if (!native && messages[last]?.role === 'assistant') refuse(['messages', last], PREFILL);
  return [
    ...(system?.length ? translate({ role: 'system', content: system }, ['system']) : []),
    ...messages.flatMap((message, at) => translate(message, ['messages', at, 'content'])),
  ];
}

function originalOf({ request }: Call, { reins: _, ...body }: Values): OriginalCall {
  const { messages } = body;
  if (Array.isArray(messages)) body.messages = messages.map((message) => ({ ...message, source: undefined }));
  const beta = request.headers['anthropic-beta'] as string | undefined;
  return { api: 'messages', body, headers: beta ? { 'anthropic-beta': beta } : undefined };
}

export async function readMessagesRequest(call: Call) {
  const sent = (await readJsonBody(call.request)) as Values;
  const { model } = parseRequest(Named, sent, 400);
  if (sent.thread) throw noThreads();
  const original = () => originalOf(call, sent);
  const { passThrough } = destinationOf(call, model, original);
  const native = Boolean(
    passThrough && call.services.ports.models.speaks(call.key.project, passThrough.model, 'messages'),
  );
  const body = parseRequest(native ? NativeBody : TranslatedBody, sent, 400);
  const asked: Asked = {
    model,
    messages: messagesOf(call, body, native),
    parameters: parametersOf(body),
    user: body.metadata?.user_id,
    reins: body.reins,
    original,
  };
  return { asked, body };
}
