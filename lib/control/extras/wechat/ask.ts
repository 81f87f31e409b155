import { Problem } from '@/lib/domain/problem';
import { runTurn } from '@/lib/runtime/pipeline';
import type { ModelReply } from '@/lib/runtime/ports/models';
import type { ReplyMetadata } from '@/lib/runtime/ports/reply-writer';
import { newRequestId } from '@/lib/runtime/turn/request';
import { conversationOf, explainFailure } from './channel';
import type { MessageJob } from './job';
import type { AnswerStep } from './progress';

const MOST_ROUNDS = 3;

export const HAND_OVER = 'hand_over';
const HAND_OVER_TOOL = {
  type: 'function',
  function: {
    name: HAND_OVER,
    description:
      'Pass the customer to a member of staff, when they ask for a person or you cannot help them. They are told so, and you say nothing more.',
    parameters: { type: 'object', properties: {} },
  },
};

type Ask = Extract<AnswerStep, { do: 'ask' }>;

/** The turn failed for good: the pipeline has already retried and fallen back as the prompt says. */
export class TurnFailed extends Problem {}

const noAnswer = () =>
  new TurnFailed(502, 'no_answer', {
    cause: { en: 'The model gave no answer in words.', zh: '模型没有给出文字回复。' },
  });

/** After a crash the same key brings the stored reply, so the model is not asked twice and the history has it once. */
async function takeTurn({ services, channel, message, user, work }: MessageJob, { round, messages }: Ask) {
  const { staffed, ...asked } = work.asked as NonNullable<typeof work.asked>;
  const result: { metadata?: ReplyMetadata; reply?: ModelReply | Problem } = {};
  await runTurn(
    services.ports,
    {
      ...asked,
      requestId: newRequestId(),
      project: channel.project,
      user,
      conversation: conversationOf(channel),
      channel: 'wechat',
      messages,
      parameters: staffed ? { tools: [HAND_OVER_TOOL] } : {},
      idempotencyKey: `wechat:${message.id}:${round}`,
    },
    {
      begin: (metadata) => Object.assign(result, { metadata }),
      end: (reply) => void Object.assign(result, { reply }),
      fail: (reply) => Object.assign(result, { reply }),
      explain: (error) =>
        error instanceof Problem
          ? error
          : new Problem(500, 'internal_error', { cause: explainFailure(services, error) }),
    },
  ).catch((error) => {
    throw error instanceof Problem && error.status < 500
      ? new TurnFailed(error.status, error.code, error.details)
      : error;
  });
  const { metadata, reply } = result;
  message.requestId = metadata?.requestId ?? null;
  if (!(reply instanceof Problem)) return reply as ModelReply;
  throw reply.code === 'database_unavailable' ? reply : new TurnFailed(reply.status, reply.code, reply.details);
}

/** The channel is the caller of the turn, so the actions that come back as tool calls are its to run. */
export async function askBot(job: MessageJob, step: Ask): Promise<AnswerStep[]> {
  const { text, toolCalls } = await takeTurn(job, step);
  const handOver = job.work.asked?.staffed && toolCalls.find((call) => call.function.name === HAND_OVER);
  const steps = toolCalls
    .filter((call) => call.function.name !== HAND_OVER || !handOver)
    .map(({ id, function: { name } }): AnswerStep => ({ do: 'file', action: name, call: id }));
  if (handOver) steps.push({ do: 'queue', notice: 'handedOver', call: handOver.id });
  else if (steps.length && step.round < MOST_ROUNDS) steps.push({ do: 'ask', round: step.round + 1, messages: [] });
  if (text.trim()) return [{ do: 'say', text, spare: steps.length - (handOver ? 1 : 0) }, ...steps];
  if (!steps.length && !job.message.sends.length) throw noAnswer();
  return steps;
}
