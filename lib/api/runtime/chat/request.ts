import { z } from 'zod';
import { SourcedMessage } from '@/lib/domain/conversation/message';
import { parseRequest, worded } from '@/lib/domain/parse';
import type { OriginalCall } from '@/lib/runtime/ports/models';
import type { Values } from '@/lib/runtime/turn/request';
import { Id, MOST_REQUEST_MESSAGES } from '@/lib/runtime/turn/request-fields';
import { readJsonBody } from '../call/body';
import type { Call } from '../call/call';
import { Absent, type Asked, oneTextReply, ownFields } from '../call/turn-request';

const Legacy = Absent('is not supported: use tools and tool_choice', '不受支持：请改用 tools 和 tool_choice');

/** The gates read a call's arguments as JSON, and a custom tool has none. */
const Tools = z
  .custom(
    (tools) => !Array.isArray(tools) || tools.every((tool) => tool?.type !== 'custom'),
    worded({
      en: 'has a custom tool, which is not supported: use a function',
      zh: '不支持 custom 类型的工具：请改用 function',
    }),
  )
  .optional();

const Body = z.looseObject({
  model: z.string().max(1000).nullish(),
  messages: z.array(SourcedMessage).max(MOST_REQUEST_MESSAGES).default([]),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().nullish() }).nullish(),
  tools: Tools,
  functions: Legacy,
  function_call: Legacy,
  ...oneTextReply,
  user: Id,
  ...ownFields,
});

function originalOf({ reins: _, ...body }: Values): OriginalCall {
  const messages = (body.messages as Values[] | undefined)?.map(({ source: _, ...message }) => message);
  return { api: 'chat', body: { ...body, messages } };
}

export async function readChatRequest({ request }: Call) {
  const sent = await readJsonBody(request);
  const { model, messages, stream, stream_options, n: _, user, reins, ...parameters } = parseRequest(Body, sent, 400);
  const asked: Asked = { model, messages, parameters, user, reins, original: () => originalOf(sent as Values) };
  return { asked, stream: Boolean(stream), includeUsage: Boolean(stream_options?.include_usage) };
}
