import { checkContract, scoreContract } from '@/lib/domain/contract';
import type { ChatToolCall } from '@/lib/domain/conversation/message';
import type { FinishedTurn } from '@/lib/domain/conversation/turn';
import type { Contract } from '@/lib/domain/prompt/sections/output';
import { ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import { describeFailures } from './guards/contract';
import { maskedMessages, maskInput, maskOf } from './guards/personal-data';
import { withOrigins } from './origins';
import type { Ports } from './ports';
import { presetAnswer } from './stages/answer';
import type { AssignedTurn } from './stages/assign';
import { readMessages, scopeOf } from './stages/read-messages';
import { assembleTurn, measureReply } from './stages/record';
import { WINDOW_MS } from './stream/pacer';
import { type TurnScope, withQuestion } from './turn/dialogue';
import { TurnLog } from './turn/log';

/** What an app that called the model itself says came of it. */
export type Reported = Pick<FinishedTurn, 'latencyMs' | 'firstTokenMs' | 'usage' | 'cost' | 'error'> & {
  model: string;
  reply: string;
  replyBeforeGuards?: string;
  toolCalls?: ChatToolCall[];
  refusedActions?: number;
  frames?: number;
};

/** The checks that need no model. */
function measureContract(contract: Contract, scope: TurnScope, reply: string, raw: string, log: TurnLog) {
  const check = (text: string) => scoreContract(contract, checkContract(contract, text, scope).results);
  const { passed, failures } = check(reply);
  log.measure('contractFailure', ratioOfOneTurn(!passed, !passed || (raw !== reply && !check(raw).passed)));
  const detail = describeFailures(failures, 'en');
  if (!passed) log.addVerdict({ guard: 'contract', outcome: 'refuse', reason: 'sent_by_app', detail });
}

/** The record of a turn that ran elsewhere, measured with the detectors that measure ours. */
export function reportedTurn(ports: Pick<Ports, 'caches'>, turn: AssignedTurn, reported: Reported): FinishedTurn {
  const { model, reply, toolCalls = [], refusedActions = 0, latencyMs, firstTokenMs, frames, error } = reported;
  const { request, bundle } = turn;
  const { prompt } = bundle;
  const log = new TurnLog();
  log.addVerdict({ guard: 'reported', outcome: 'pass' });
  log.report('model', model);
  const sent = readMessages(request, undefined, log);
  const mask = maskOf([prompt]);
  const masked = maskInput(sent, { prompt, mask });
  log.addVerdict(masked?.verdict);
  const input = { ...sent, ...masked?.changes, prompts: [prompt] };
  log.report('messages', withOrigins(maskedMessages(mask, request.messages)));
  const attempts = [{ model, ms: latencyMs, error: error && 'reported_error' }];
  const models = { totals: () => ({ attempts, usage: reported.usage, cost: reported.cost }) };
  const problem = error ? { code: 'reported_error', message: error } : undefined;
  if (problem) return assembleTurn({ ports, log, models }, turn, input, { latencyMs, firstTokenMs, problem });

  const raw = reported.replyBeforeGuards ?? reply;
  const answer = { reply: { ...presetAnswer(reply).reply, toolCalls }, raw };
  measureReply(answer, input.history, log);
  if (prompt.output_contract && !toolCalls.length)
    measureContract(prompt.output_contract, withQuestion(scopeOf(request), input.question), reply, raw, log);
  const passed = toolCalls.filter((call) => prompt.actions.some(({ name }) => name === call.function.name)).length;
  if (refusedActions + passed) log.countActions(refusedActions + passed, refusedActions);
  const seconds = Math.max(latencyMs - (firstTokenMs ?? 0), WINDOW_MS) / 1000;
  const redraws = frames ? { count: frames - 1, total: seconds, countBeforeGuards: frames - 1 } : undefined;
  return assembleTurn({ ports, log, models }, turn, input, { latencyMs, firstTokenMs, answer, redraws });
}
