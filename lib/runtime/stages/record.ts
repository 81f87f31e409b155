import { hasEmoji } from '@/lib/domain/detectors';
import type { Problem } from '@/lib/domain/problem';
import { once } from '@/lib/domain/ratio/ratio';
import { repeatsEarlier } from '../guards/repeat';
import { note, type Run } from '../run';
import type { Answer } from './answer';

/** The same detectors read the reply before and after the guards, or a guard would hide the drift that it mends. */
export function measureReply(run: Run, { reply, raw }: Answer) {
  const { measures, trace } = run.turn;
  const { text, reasoning, toolCalls } = reply;
  trace.reply = text;
  if (raw && raw !== text) trace.replyBeforeGuards = raw;
  if (reasoning) trace.reasoning = reasoning;
  if (toolCalls.length) trace.toolCalls = toolCalls;
  measures.error ??= once(false);
  if (!text && !raw) return;

  const around = (detect: (reply: string) => boolean) =>
    raw === text ? once(detect(text)) : once(detect(text), detect(raw));
  measures.emoji = around(hasEmoji);
  measures.repeat = around((reply) => repeatsEarlier(run, reply));
  if (measures.repeat.count) note(run, 'repeat', 'pass', 'repeats_earlier');
}

export function measureFailure({ turn }: Run, problem: Problem) {
  turn.error = problem.code;
  turn.trace.error = problem.message;
  // A customer who leaves says nothing about the bundle.
  turn.measures.error = once(problem.code !== 'client_closed');
}

/** A turn that was refused or failed before any output cost nothing, which is not the same as having no price. */
export function measureCost({ turn, ports, prompt }: Run) {
  if (turn.cost !== undefined || turn.unpriced) return;
  if (ports.models.priceOf(turn.project, turn.model ?? prompt.model.use)) turn.cost = 0;
}

export function measureLatency({ turn, ports }: Run) {
  turn.latencyMs = ports.now() - turn.startedAt;
  turn.measures.latency = { count: turn.latencyMs, total: 1, countBeforeGuards: turn.latencyMs };
}
