import type { ActionStep } from '@/lib/domain/prompt/sections/actions';

const MOST_TRIES = 3;

/**
 * `started` with no end means that its process died. `transient` marks an end that another try might mend. `cleared`
 * is a person's word that the step did not happen and should run again.
 */
export type AttemptState = 'started' | 'done' | 'failed' | 'unknown' | 'cleared';
export type LoggedAttempt = { step: number; state: AttemptState; transient: boolean };

type RunDecision = { do: 'try'; step: number; tries: number } | { do: 'end'; state: 'done' | 'failed' | 'unknown' };

/** What a run does next, from its log alone, so that a crash changes nothing. */
export function decideRun(plan: Pick<ActionStep, 'idempotent'>[], log: LoggedAttempt[]): RunDecision {
  const last = log.at(-1);
  if (!last) return { do: 'try', step: 0, tries: 0 };
  const { step, state } = last;
  if (state === 'cleared') return { do: 'try', step, tries: 0 };
  if (state === 'done') return step + 1 < plan.length ? { do: 'try', step: step + 1, tries: 0 } : { do: 'end', state };

  const tries = log.slice(log.findLastIndex(({ state }) => state === 'done' || state === 'cleared') + 1);
  const mendable = state === 'started' || last.transient;
  if (plan[step]?.idempotent && mendable && tries.length < MOST_TRIES) return { do: 'try', step, tries: tries.length };
  return { do: 'end', state: tries.every((attempt) => attempt.state === 'failed') ? 'failed' : 'unknown' };
}
