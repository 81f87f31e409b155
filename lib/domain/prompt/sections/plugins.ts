import { z } from 'zod';
import { Name } from '../../name';

const Use = z.strictObject({
  use: Name.describe("The plugin's id"),
  settings: z.record(z.string(), z.json()).default({}).describe('Given to each of its functions'),
  on_failure: z
    .enum(['block', 'skip'])
    .default('block')
    .describe('When it breaks or runs out of time: fail the turn, or go on without it'),
});
export type PluginUse = z.output<typeof Use>;

export const pluginsFields = {
  plugins: z
    .array(z.preprocess((entry) => (typeof entry === 'string' ? { use: entry } : entry), Use))
    .max(10)
    .default([])
    .describe('Installed plugins whose hooks and slash commands apply, in this order'),
};
