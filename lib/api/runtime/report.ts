import { z } from 'zod';
import { recordReport } from '@/lib/control/core/turns/report';
import { ChatToolCall, SourcedMessage } from '@/lib/domain/conversation/message';
import { parseTraceparent } from '@/lib/domain/conversation/traceparent';
import { parseRequest } from '@/lib/domain/parse';
import { Id, MOST_REQUEST_MESSAGES, RequestValues } from '@/lib/runtime/turn/request-fields';
import { readJsonBody } from './call/body';
import { type Call, header } from './call/call';
import { readHeaders } from './call/turn-request';

const Milliseconds = z.number().min(0).max(3_600_000);
const Count = z.int().min(0).max(100_000_000);
const Text = z.string().max(200_000);

const Body = z.strictObject({
  prompt: z.string().max(1000),
  bundle: z.hash('sha256'),
  messages: z.array(SourcedMessage).max(MOST_REQUEST_MESSAGES),
  reply: Text.default(''),
  latencyMs: Milliseconds,
  replyBeforeGuards: Text.optional(),
  toolCalls: z.array(ChatToolCall).max(1000).optional(),
  refusedActions: Count.optional(),
  error: z.string().max(2000).optional(),
  model: z.string().max(300).optional(),
  firstTokenMs: Milliseconds.optional(),
  frames: Count.optional(),
  usage: z
    .object({
      prompt_tokens: Count,
      completion_tokens: Count,
      prompt_tokens_details: z.object({ cached_tokens: Count.nullish() }).nullish(),
    })
    .transform((usage) => ({
      input: usage.prompt_tokens,
      output: usage.completion_tokens,
      cached: usage.prompt_tokens_details?.cached_tokens ?? 0,
    }))
    .optional(),
  user: Id,
  conversation: Id,
  channel: Id,
  scenario: Id,
  input: RequestValues,
  facts: RequestValues,
});

/** Python clients write out the fields that they leave unset. */
const withoutNulls = (body: unknown) =>
  body && typeof body === 'object'
    ? Object.fromEntries(Object.entries(body).filter(([, value]) => value !== null))
    : body;

/** For callers of `GET /v1/bundles`, whose turns Reins does not see. */
export async function report(call: Call) {
  const { services, key, requestId } = call;
  services.ports.models.admit(key);
  const body = parseRequest(Body, withoutNulls(await readJsonBody(call.request)), 400);
  const { prompt, messages, user, conversation, channel, scenario, input, facts, ...reported } = body;
  const headers = readHeaders(call);
  const request = {
    requestId,
    project: key.project,
    environment: key.environment,
    key: key.id,
    prompt,
    messages,
    user: user ?? headers['x-user-id'],
    conversation: conversation ?? headers['x-conversation-id'],
    channel: channel ?? headers['x-channel'],
    scenario: scenario ?? headers['x-scenario'],
    input: input ?? undefined,
    facts: facts ?? undefined,
    parameters: {},
    idempotencyKey: headers['idempotency-key'],
    parent: parseTraceparent(header(call.request, 'traceparent')),
  };
  return recordReport(services, request, reported);
}
