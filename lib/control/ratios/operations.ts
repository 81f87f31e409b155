import { z } from 'zod';
import { Arm } from '@/lib/domain/bundle/bundle';
import { floorTo, stepFor } from '@/lib/domain/ratio/spans';
import { Figures } from '@/lib/domain/ratio/tally';
import { operation } from '../operation';
import { listOf, Moment } from '../paging';
import { readFigures } from './figures';
import { SelectionInput, select } from './selection';

export const listRatios = operation({
  name: 'ratios.list',
  summary: 'Every ratio for each bundle, by default over the last 24 hours',
  route: 'GET /ratios',
  permission: 'project:read',
  input: SelectionInput,
  output: listOf(Figures.extend({ bundle: z.string(), prompt: z.string() })),
  async handler(input, context) {
    const items = await readFigures(context.db, await select(context, input), ['prompt', 'bundle']);
    return { items, next: null };
  },
});

export const getRatioSeries = operation({
  name: 'ratios.series',
  summary: 'Every ratio over time, for each arm',
  route: 'GET /ratios/series',
  permission: 'project:read',
  input: SelectionInput,
  output: z.object({
    from: Moment,
    to: Moment,
    stepMinutes: z.int(),
    points: z.array(Figures.extend({ at: Moment, arm: Arm })),
  }),
  async handler(input, context) {
    const selection = await select(context, input);
    const stepMinutes = stepFor(selection.from, selection.to);
    const groups = await readFigures(context.db, selection, ['arm'], stepMinutes);
    return {
      from: new Date(selection.from),
      to: new Date(selection.to),
      stepMinutes,
      points: groups.map((group) => ({
        ...group,
        arm: group.arm as Arm,
        at: new Date(floorTo(group.start, stepMinutes)),
      })),
    };
  },
});
