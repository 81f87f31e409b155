import { z } from 'zod';
import { SourcedMessage } from '@/lib/domain/conversation/message';
import { parseRequest, worded } from '@/lib/domain/parse';
import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import type { TurnRequest } from '@/lib/runtime/turn/request';
import { Id, MOST_REQUEST_MESSAGES, turnFields } from '@/lib/runtime/turn/request-fields';
import { readJsonBody } from './body';
import { type Call, header } from './call';

const Absent = (en: string, zh: string) => z.custom((value) => value == null, worded({ en, zh })).optional();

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

const Own = z.strictObject({ ...turnFields, dry_run: z.boolean().nullish() });

/** Beside OpenAI's fields they would pass through to the model: a "dry run" would pay the refund. */
const Misplaced = Absent('belongs inside the "reins" object', '应写在“reins”对象里');
const misplaced = Object.fromEntries(Object.keys(Own.shape).map((name) => [name, Misplaced]));

const Body = z.looseObject({
  model: z.string().max(1000).nullish(),
  messages: z.array(SourcedMessage).max(MOST_REQUEST_MESSAGES).default([]),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().nullish() }).nullish(),
  n: z
    .custom((n) => n === 1, worded({ en: 'must be 1: a turn has one reply', zh: '必须为 1：每轮对话只有一个回复' }))
    .nullish(),
  tools: Tools,
  functions: Legacy,
  function_call: Legacy,
  audio: Absent('is not supported: replies are text', '不受支持：回复只有文字'),
  user: Id,
  reins: Own.nullish(),
  ...misplaced,
});

const HEADERS = ['x-user-id', 'x-conversation-id', 'x-channel', 'x-device', 'x-scenario', 'idempotency-key'] as const;
const SentHeaders = z.partialRecord(z.enum(HEADERS), z.string().max(256));

export function readHeaders({ request }: Call) {
  const sent: z.infer<typeof SentHeaders> = {};
  for (const name of HEADERS) {
    const value = header(request, name);
    if (value) sent[name] = value;
    if (value && value.length > 256) parseRequest(SentHeaders, sent, 400);
  }
  return sent;
}

/** An existing app names a model, not a prompt, and then its key's default prompt answers. It never stands in for a prompt. */
function promptFor({ services, key }: Call, model: string | null | undefined): string {
  const { bundles } = services.ports;
  const isNamed = model && (!key.defaultPrompt || bundles.has(key, model) || bundles.saved(key).has(model));
  const prompt = isNamed ? model : (key.defaultPrompt ?? '');
  if (!bundles.has(key, prompt)) throw noSuchPrompt(prompt, key.environment);
  return prompt;
}

export async function readTurnRequest(call: Call, signal?: TurnRequest['signal']) {
  const { key, request, requestId } = call;
  const body = parseRequest(Body, await readJsonBody(request), 400);
  const { model, messages, stream, stream_options, n: _, user, reins, ...parameters } = body;
  // Python clients write out the settings that they leave unset.
  for (const name in parameters) if (parameters[name] === null) delete parameters[name];
  const headers = readHeaders(call);
  const turnRequest: TurnRequest = {
    requestId,
    project: key.project,
    environment: key.environment,
    prompt: promptFor(call, model),
    key: key.id,
    user: user ?? headers['x-user-id'],
    conversation: reins?.conversation ?? headers['x-conversation-id'],
    channel: reins?.channel ?? headers['x-channel'],
    locale: reins?.locale ?? request.headers['accept-language']?.match(/^[a-z]{2,3}(-\w{2,8}){0,2}/i)?.[0],
    device: reins?.device ?? headers['x-device'],
    scenario: reins?.scenario ?? headers['x-scenario'],
    dryRun: reins?.dry_run || undefined,
    messages,
    input: reins?.input ?? undefined,
    facts: reins?.facts ?? undefined,
    parameters,
    idempotencyKey: headers['idempotency-key'],
    signal,
  };
  return { turnRequest, stream: Boolean(stream), includeUsage: Boolean(stream_options?.include_usage) };
}
