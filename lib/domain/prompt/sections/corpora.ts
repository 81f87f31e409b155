import { z } from 'zod';
import { Name } from '../../name';
import { ModelName } from './model';

const retrieved = <More extends z.ZodRawShape>(top: number, more: More) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? { corpus: value } : value),
    z.strictObject({
      corpus: Name.describe('The id of the corpus'),
      top: z.int().min(1).max(100).default(top).describe('How many of the closest rows the model is shown'),
      embeddings: ModelName.optional().describe('Also match by meaning, with this embedding model'),
      ...more,
    }),
  );

const arrangement = {
  pick: z.enum(['closest', 'varied']).optional().describe('"varied" skips a row whose reply is shown already'),
  order: z.enum(['closest_first', 'closest_last']).optional().describe('Where the closest example stands'),
};

export const corporaFields = {
  examples: retrieved(4, arrangement)
    .optional()
    .describe('Example exchanges, of which the closest are shown to the model'),
  knowledge: retrieved(3, {}).optional().describe('Facts, of which the closest are given to the model as reference'),
  cases: Name.optional().describe('The corpus of test cases that the sandbox runs'),
};
