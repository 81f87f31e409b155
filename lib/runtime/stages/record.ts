import { type ChatMessage, type ChatToolCall, textOf } from '@/lib/domain/conversation/message';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import { hasEmoji } from '@/lib/domain/detectors';
import type { Problem } from '@/lib/domain/problem';
import { type Ratio, ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import { isOwnResult } from '../actions/tool-results';
import { repeatsEarlier } from '../guards/repeat';
import type { TurnModels } from '../model/turn-models';
import type { TurnCaches } from '../ports/caches';
import type { TurnLog } from '../turn/log';
import { traceOfLoop } from '../turn/tool-loop';
import type { TurnAnswer } from './answer';
import type { StartedTurn, TurnIo } from './assign';
import type { CheckedInput } from './check-input';

/** How a turn ended. One that got the prompt's fallback has both a reply and a problem. */
export type TurnEnding = Pick<FinishedTurn, 'latencyMs' | 'firstTokenMs'> & {
  answer?: TurnAnswer;
  redraws?: Ratio;
  problem?: Pick<Problem, 'code' | 'message'>;
};

/** `prompts` is the route, which ends at the one that answered. A turn that is passed through has none. */
type RecordedInput = Pick<CheckedInput, 'history' | 'newMessages' | 'question' | 'maskedValues' | 'prompts'>;

const LARGEST_KEPT = 16_000;

/** A caller sends its photos again with every turn, and traces would hold every copy. Links stay. */
function withoutAttachments(message: ChatMessage): ChatMessage {
  if (!Array.isArray(message.content)) return message;
  const content = message.content.map((part) => {
    const size = part.text === undefined ? JSON.stringify(part).length : 0;
    return size > LARGEST_KEPT ? { type: 'text', text: `[${part.type}, ${Math.round(size / 1000)} kB]` } : part;
  });
  return { ...message, content };
}

/** The same detectors read the reply before and after the guards, or a guard would hide the drift that it mends. */
export function measureReply({ reply: { text }, raw }: TurnAnswer, history: ChatMessage[], log: TurnLog) {
  if (raw && raw !== text) log.report('replyBeforeGuards', raw);
  if (!text && !raw) return;
  const around = (detect: (reply: string) => boolean) =>
    raw === text ? ratioOfOneTurn(detect(text)) : ratioOfOneTurn(detect(text), detect(raw));
  const repeat = around((reply) => repeatsEarlier(history, reply));
  log.measure('emoji', around(hasEmoji));
  log.measure('repeat', repeat);
  if (repeat.count) log.addVerdict({ guard: 'repeat', outcome: 'pass', reason: 'repeats_earlier' });
}

/** A stored conversation also holds the actions that Reins ran or refused, which the caller never saw. */
function seenByCaller(messages: ChatMessage[]) {
  const isOwn = (message?: ChatMessage) => message?.role === 'tool' && isOwnResult(textOf(message));
  return messages.filter((message, at) => !isOwn(message) && !(message.tool_calls && isOwn(messages[at + 1])));
}

function traceIdOf(caches: TurnCaches, turn: StartedTurn, input: RecordedInput, { answer, problem }: TurnEnding) {
  const { request, startedAt, conversation } = turn;
  if (request.parent || request.simulated) return request.parent?.traceId;
  const calls = answer?.reply.toolCalls ?? [];
  if (!calls.length && !input.newMessages.some(({ role }) => role === 'tool')) return;
  // A summary may have taken the start of the loop out of the history.
  const past = conversation?.turns.flatMap(({ messages }) => seenByCaller(messages)) ?? [];
  const before = [...(past.length ? past : input.history), ...input.newMessages];
  return traceOfLoop(caches, { request, startedAt, before, calls, failed: Boolean(problem) });
}

function toolsOf(actionMessages: ChatMessage[], forCaller: ChatToolCall[] = []) {
  if (!actionMessages.length && !forCaller.length) return;
  return [...actionMessages.flatMap(({ tool_calls }) => tool_calls ?? []), ...forCaller].map(
    (call) => call.function.name,
  );
}

/** Puts the turn's record together from the stages' results. */
export function assembleTurn(
  { ports, log, models }: { ports: { caches: TurnCaches }; log: TurnLog; models: Pick<TurnModels, 'totals'> },
  turn: StartedTurn,
  input: RecordedInput,
  ending: TurnEnding,
): FinishedTurn {
  const { request, startedAt, bundle, release, arm, canary } = turn;
  const { latencyMs, firstTokenMs, answer, redraws, problem } = ending;
  if (redraws) log.measure('redraws', redraws);
  log.measure('latency', { count: latencyMs, total: 1, countBeforeGuards: latencyMs });
  const { measures, model, question, replyBeforeGuards, retrieved, verdicts, messages: sent } = log.read();
  // A customer who leaves says nothing about the bundle.
  log.measure(
    'error',
    problem ? ratioOfOneTurn(problem.code !== 'client_closed') : (measures.error ?? ratioOfOneTurn(false)),
  );
  const { usage, cost, unpriced, attempts } = models.totals(model ?? input.prompts.at(-1)?.model.use ?? '');
  const reply = answer?.reply;
  return {
    requestId: request.requestId,
    startedAt,
    project: request.project,
    environment: request.environment,
    prompt: request.prompt,
    bundle: bundle.fingerprint,
    release,
    arm,
    canary: request.dryRun ? undefined : canary,
    key: request.key,
    user: request.user,
    conversation: request.conversation,
    channel: request.channel,
    scenario: request.scenario,
    traceId: traceIdOf(ports.caches, turn, input, ending),
    parent: request.parent,
    tools: toolsOf(log.read().actionMessages, reply?.toolCalls),
    model,
    latencyMs,
    firstTokenMs,
    usage,
    cost,
    unpriced,
    error: problem?.code,
    appCall: request.passThrough && { api: request.passThrough.original.api, parameters: request.parameters },
    measures,
    trace: {
      question: question ?? input.question,
      reply: reply?.text ?? '',
      input: input.maskedValues,
      facts: request.facts,
      messages: sent.messages.map(withoutAttachments),
      origins: sent.origins,
      retrieved,
      verdicts,
      attempts,
      lock: bundle.lock,
      route: input.prompts.length > 1 ? input.prompts.slice(1).map(({ id }) => id) : undefined,
      replyBeforeGuards,
      reasoning: reply?.reasoning || undefined,
      toolCalls: reply?.toolCalls.length ? reply.toolCalls : undefined,
      error: problem?.message,
    },
  };
}

export function record(io: TurnIo, turn: StartedTurn, input: RecordedInput, ending: TurnEnding) {
  if (ending.answer) measureReply(ending.answer, input.history, io.log);
  io.ports.recorder.record(assembleTurn(io, turn, input, ending));
}
