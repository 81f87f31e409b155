import type { Bundle } from '@/lib/domain/bundle/bundle';
import { Problem } from '@/lib/domain/problem';
import type { ModelSettings } from '@/lib/domain/prompt/sections/model';
import type { Models } from '../ports/models';
import { applyRow } from './table';

const LASTING = ['model_rejected', 'model_not_found', 'model_not_configured', 'model_unauthorized'];

export const TEST_MESSAGES = [{ role: 'user' as const, content: 'Reply with the word OK.' }];

/** Each model that the settings can reach, alone, with the settings that it would be sent. */
const combinationsOf = (base: ModelSettings): ModelSettings[] =>
  [base, ...(base.table ?? []).map((row) => applyRow(base, row))].flatMap((settings) =>
    [settings.use, ...settings.fallback].map((use) => ({
      ...settings,
      use,
      fallback: [],
      table: undefined,
      retries: 0,
    })),
  );

/**
 * Sends one short message to every model that a bundle can reach, and gives the faults that no retry would mend.
 * Cases seldom reach a fallback or a row of the model table, so customers would otherwise be the first to.
 */
export async function probeModels(models: Models, project: string, bundle: Bundle): Promise<Problem[]> {
  const all = [...bundle.prompts.values()].flatMap(({ model }) => combinationsOf(model));
  const distinct = new Map(all.map((settings) => [JSON.stringify(settings), settings]));
  const request = { project, bundle: bundle.fingerprint, messages: TEST_MESSAGES, parameters: {}, trial: true };
  const results = await Promise.allSettled(
    [...distinct.values()].map((settings) => models.call({ ...request, settings })),
  );
  return results.flatMap((result) =>
    result.status === 'rejected' && result.reason instanceof Problem && LASTING.includes(result.reason.code)
      ? [result.reason]
      : [],
  );
}
