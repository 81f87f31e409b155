import { z } from 'zod';
import type { Action, ActionAttempt } from '@/lib/adapters/database/generated/client';
import { originFields } from '@/lib/control/core/inbox/inbox';
import type { Locale } from '@/lib/domain/wording';
import { ActionState, contentOf } from '@/lib/serving/actions/action';

const StepState = z.enum(['pending', 'running', 'done', 'failed', 'unknown']);

export const ActionView = z.object({
  ...originFields,
  name: z.string(),
  title: z.string(),
  description: z.string().optional(),
  state: ActionState,
  /** Grows with each try. A decision names it, so that it cannot apply to a later failure. */
  tries: z.int(),
  args: z.record(z.string(), z.unknown()),
  /** What the schema calls each argument. */
  labels: z.record(z.string(), z.string()),
  steps: z.array(
    z.object({
      name: z.string(),
      title: z.string(),
      state: StepState,
      tries: z.int(),
      error: z.string().optional(),
      result: z.unknown().optional(),
    }),
  ),
});

export const withAttempts = { attempts: { orderBy: { number: 'asc' } } } as const;

function stateOf(last: ActionAttempt | undefined, action: Action): z.infer<typeof StepState> {
  if (!last || last.state === 'cleared') return 'pending';
  if (last.state === 'done') return 'done';
  if (action.state === 'running') return 'running';
  return last.state === 'failed' && action.state !== 'unknown' ? 'failed' : 'unknown';
}

const INTERRUPTED = { en: 'Reins stopped while this step was running.', zh: '执行这一步时 Reins 中断了。' };

export function actionView(action: Action & { attempts: ActionAttempt[] }, locale: Locale) {
  const results = new Map(Object.entries(JSON.parse(action.attempts.at(-1)?.snapshot ?? '{}')));
  const steps = action.plan.map(({ name, title = name }, index) => {
    const attempts = action.attempts.filter(({ step }) => step === index);
    const last = attempts.at(-1);
    const state = stateOf(last, action);
    const error = last?.error ? JSON.parse(last.error) : state === 'unknown' ? INTERRUPTED : undefined;
    return { name, title, state, tries: attempts.length, error: error?.[locale], result: results.get(name) };
  });
  return { ...action, ...contentOf(action), tries: action.attempts.length, steps };
}
