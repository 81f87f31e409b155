import { z } from 'zod';
import type { SourcedMessage } from '@/lib/domain/conversation/message';
import { parseTraceparent } from '@/lib/domain/conversation/traceparent';
import { parseRequest, worded } from '@/lib/domain/parse';
import type { OriginalCall } from '@/lib/runtime/ports/models';
import type { TurnRequest, Values } from '@/lib/runtime/turn/request';
import { turnFields } from '@/lib/runtime/turn/request-fields';
import { type Call, header } from './call';
import { destinationOf, requireAllowedModels } from './destination';

/** A field that is refused by name, with the reason. */
export const Absent = (en: string, zh: string) => z.custom((value) => value == null, worded({ en, zh })).optional();

/** What neither of OpenAI's protocols can be given. */
export const oneTextReply = {
  n: z
    .custom((n) => n === 1, worded({ en: 'must be 1: a turn has one reply', zh: '必须为 1：每轮对话只有一个回复' }))
    .nullish(),
  audio: Absent('is not supported: replies are text', '不受支持：回复只有文字'),
};

const Own = z.strictObject({ ...turnFields, dry_run: z.boolean().nullish() });

/** Beside a protocol's fields they would pass through to the model: a "dry run" would pay the refund. */
const Misplaced = Absent('belongs inside the "reins" object', '应写在“reins”对象里');

/** For the body of each protocol. One that gives a name here a meaning of its own lists that field after these. */
export const ownFields = {
  reins: Own.nullish(),
  ...Object.fromEntries(Object.keys(Own.shape).map((name) => [name, Misplaced])),
};

/** A call in any protocol, put in the terms of Chat Completions. */
export type Asked = {
  model?: string | null;
  messages: SourcedMessage[];
  parameters: Values;
  user?: string;
  reins?: z.output<typeof Own> | null;
  /** The call as the app wrote it. Without this, `model` must name a prompt. */
  original?(): OriginalCall;
};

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

export function turnRequestOf(call: Call, asked: Asked, signal?: TurnRequest['signal']): TurnRequest {
  const { key, request, requestId } = call;
  const { messages, parameters, user, reins } = asked;
  // Python clients write out the settings that they leave unset.
  for (const name in parameters) if (parameters[name] === null) delete parameters[name];
  const headers = readHeaders(call);
  const { prompt, passThrough } = destinationOf(call, asked.model, asked.original);
  if (passThrough) for (const sent of [passThrough.original.body, parameters]) requireAllowedModels(key, sent);
  return {
    requestId,
    project: key.project,
    environment: key.environment,
    prompt,
    passThrough,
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
    parent: parseTraceparent(header(request, 'traceparent')),
    signal,
  };
}
