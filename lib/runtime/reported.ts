import { checkContract, settle } from '@/lib/domain/contract';
import { isInstruction, type ToolCall } from '@/lib/domain/conversation/message';
import type { Usage } from '@/lib/domain/conversation/turn';
import { once } from '@/lib/domain/ratio/ratio';
import { withoutAttachments } from './attachments';
import { describeFailures } from './guards/contract';
import { entersHistory } from './guards/provenance';
import { maskedMessages, maskNumbers } from './guards/safety';
import { note, type Run, startOfQuestion } from './run';
import { ownAnswer } from './stages/answer';
import { readMessages } from './stages/read-messages';
import { measureCost, measureReply } from './stages/record';
import { WINDOW_MS } from './stream/pacer';

/** What an app that called the model itself says came of it. */
export type Reported = {
  model: string;
  reply: string;
  replyBeforeGuards?: string;
  toolCalls?: ToolCall[];
  refusedActions?: number;
  latencyMs: number;
  firstTokenMs?: number;
  frames?: number;
  usage?: Usage;
  cost?: number;
  error?: string;
};

function traceMessages(run: Run) {
  const { trace } = run.turn;
  const messages = maskedMessages(run, run.request.messages);
  const question = startOfQuestion(messages);
  trace.messages = withoutAttachments(messages.map(({ source: _, ...message }) => message));
  trace.origins = messages.map((message, at) => {
    if (!entersHistory(message)) return 'reference';
    if (isInstruction(message)) return 'caller';
    return message.role === 'user' && at >= question ? 'customer' : 'history';
  });
}

/** The checks that need no model. */
function measureContract(run: Run, reply: string, raw: string) {
  const contract = run.prompt.output_contract;
  if (!contract) return;
  const check = (text: string) => settle(contract, checkContract(contract, text, run.scope).results);
  const { passed, failures } = check(reply);
  run.turn.measures.contractFailure = once(!passed, !passed || (raw !== reply && !check(raw).passed));
  if (!passed) note(run, 'contract', 'refuse', 'sent_by_app', describeFailures(failures, 'en'));
}

/** Measures a turn that ran elsewhere, with the detectors that measure ours. */
export function measureReported(run: Run, reported: Reported) {
  const {
    model,
    reply,
    toolCalls = [],
    refusedActions = 0,
    latencyMs,
    firstTokenMs,
    frames,
    usage,
    cost,
    error,
  } = reported;
  const { turn } = run;
  const { measures } = turn;
  Object.assign(turn, { model, latencyMs, firstTokenMs, usage, cost });
  note(run, 'reported', 'pass');
  readMessages(run);
  run.prompts.push(run.prompt);
  maskNumbers(run);
  traceMessages(run);
  turn.trace.attempts.push({ model, ms: latencyMs, error: error && 'reported_error' });
  measures.latency = { count: latencyMs, total: 1, countBeforeGuards: latencyMs };
  if (error) {
    turn.error = 'reported_error';
    turn.trace.error = error;
    measures.error = once(true);
    if (!usage) measureCost(run);
    return;
  }

  const raw = reported.replyBeforeGuards ?? reply;
  measureReply(run, { reply: { ...ownAnswer(reply).reply, toolCalls }, raw });
  if (toolCalls.length === 0) measureContract(run, reply, raw);
  const asked =
    refusedActions +
    toolCalls.filter((call) => run.prompt.actions.some(({ name }) => name === call.function.name)).length;
  if (asked) measures.refusedAction = { count: refusedActions, total: asked, countBeforeGuards: refusedActions };
  if (frames) {
    const seconds = Math.max(latencyMs - (firstTokenMs ?? 0), WINDOW_MS) / 1000;
    measures.redraws = { count: frames - 1, total: seconds, countBeforeGuards: frames - 1 };
  }
}
