import type { Action } from '@/lib/adapters/database/generated/client';
import type { Delivery } from '@/lib/adapters/webhooks/deliver';
import type { PlannedStep } from '@/lib/runtime/ports/actions';
import type { Plugins } from '@/lib/runtime/ports/plugins';
import type { Platform } from '../platform/services';
import { callWebhook } from '../webhooks/call';
import { contentOf, type StepResults } from './action';

/** One try of one step. `results` are those of the steps before it. */
export async function performStep(
  platform: Platform,
  plugins: Plugins,
  action: Action,
  step: PlannedStep,
  results: StepResults,
): Promise<Delivery> {
  const { id, project, environment, prompt, bundle, requestId, user, conversation } = action;
  const { args } = contentOf(action);
  // Every try of a step has the same id, so a receiver can drop repeats.
  const runId = `${id}_${step.name}`;
  const common = { action: action.name, args, results, environment, prompt };

  if (!step.pinned) {
    const data = { id, step: step.name, ...common, project, bundle, requestId, user, conversation };
    const event = { id: runId, type: 'action.run', data };
    return callWebhook(platform, project, step.webhook as string, event, step.timeout);
  }
  const { fingerprint, settings = {} } = step.pinned;
  const { permissions } = (await plugins.outline(project, fingerprint)).manifest;
  const argument = { ...common, settings, ...(permissions.includes('facts:read') && { user: { id: user } }) };
  const result = await plugins.call({ project, fingerprint, path: ['actions', step.name], argument, runId });
  if ('value' in result) return { state: 'done', result: result.value };
  return { state: result.called ? 'unknown' : 'failed', error: result.error, transient: result.called };
}
