import { z } from 'zod';
import { operation } from '@/lib/control/base/operation';
import { listOf } from '@/lib/control/base/paging';
import { Figures, LENGTH_PARTS, lengthBandsOf } from '@/lib/domain/metrics/tally';
import { BundleName, nameBundles } from './bundle-names';
import { readFigures, readTallies } from './figures';
import { readSelection, SelectionInput } from './selection';

export const listRatios = operation({
  name: 'ratios.list',
  summary: 'Every ratio for each bundle, by default over the last 24 hours',
  route: 'GET /ratios',
  permission: 'project:read',
  input: SelectionInput,
  output: listOf(Figures.extend(BundleName.shape)),
  async handler(input, context) {
    const selection = await readSelection(context, input);
    const bundles = await readFigures(context.db, selection, ['prompt', 'bundle']);
    const names = await nameBundles(context.db, selection, bundles);
    return { items: bundles.map((figures) => ({ ...names.get(figures.bundle), ...figures })), next: null };
  },
});

export const getAttribution = operation({
  name: 'ratios.attribution',
  summary: "Each prompt's turns and mean drift, by the length of the question",
  route: 'GET /ratios/attribution',
  permission: 'project:read',
  input: SelectionInput,
  output: listOf(
    z.object({
      prompt: z.string(),
      shortest: z.int().describe('In characters'),
      longest: z.int().nullable(),
      turns: z.number(),
      measured: z.number().describe('The turns whose drift was measured'),
      drift: z.number().nullable(),
    }),
  ),
  async handler(input, context) {
    const selection = await readSelection(context, input);
    const prompts = await readTallies(context.db, selection, ['prompt'], undefined, LENGTH_PARTS);
    const items = prompts.flatMap(({ prompt, tally }) => lengthBandsOf(tally).map((band) => ({ prompt, ...band })));
    return { items, next: null };
  },
});
