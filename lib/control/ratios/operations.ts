import { z } from 'zod';
import { Arm } from '@/lib/domain/bundle/bundle';
import { floorTo, MINUTE_MS, stepFor } from '@/lib/domain/ratio/spans';
import { Figures } from '@/lib/domain/ratio/tally';
import { operation } from '../operation';
import { listOf, Moment } from '../paging';
import { firstTraffic, readFigures } from './figures';
import { Mark, releaseMarks } from './marks';
import { SelectionInput, select } from './selection';

export const listRatios = operation({
  name: 'ratios.list',
  summary: 'Every ratio for each bundle, by default over the last 24 hours',
  route: 'GET /ratios',
  permission: 'project:read',
  input: SelectionInput,
  output: listOf(
    Figures.extend({
      bundle: z.string(),
      prompt: z.string(),
      release: z.int().optional().describe('The number of its latest release'),
    }),
  ),
  async handler(input, context) {
    const { db, project } = context;
    const selection = await select(context, input);
    const bundles = await readFigures(db, selection, ['prompt', 'bundle']);
    const releases = await db.release.findMany({
      where: {
        project,
        environment: selection.environment,
        bundle: { in: bundles.map(({ bundle }) => bundle) },
        startedAt: { not: null },
      },
      select: { bundle: true, number: true },
      orderBy: { number: 'asc' },
    });
    const numbers = new Map(releases.map(({ bundle, number }) => [bundle, number]));
    return { items: bundles.map((figures) => ({ ...figures, release: numbers.get(figures.bundle) })), next: null };
  },
});

const SHORTEST_FIT_MS = 10 * MINUTE_MS;

export const getRatioSeries = operation({
  name: 'ratios.series',
  summary: 'Every ratio over time, for each arm, with the releases marked',
  route: 'GET /ratios/series',
  permission: 'project:read',
  input: SelectionInput.extend({
    fit: z.union([z.boolean(), z.stringbool()]).default(false).describe('Start at the first traffic, if that is later'),
  }),
  output: z.object({
    from: Moment,
    to: Moment,
    stepMinutes: z.int(),
    arms: z.array(Figures.extend({ arm: Arm })),
    points: z.array(Figures.extend({ at: Moment, arm: Arm })),
    marks: z.array(Mark),
  }),
  async handler({ fit, ...input }, context) {
    const { db } = context;
    const selection = await select(context, input);
    const arms = await readFigures(db, selection, ['arm']);
    if (fit && arms[0]) {
      const first = (await firstTraffic(db, selection, arms[0].start)) ?? selection.from;
      selection.from = Math.max(selection.from, Math.min(first - MINUTE_MS, selection.to - SHORTEST_FIT_MS));
    }
    const stepMinutes = stepFor(selection.from, selection.to);
    const groups = await readFigures(db, selection, ['arm'], stepMinutes);
    return {
      from: new Date(selection.from),
      to: new Date(selection.to),
      stepMinutes,
      arms: arms.map((group) => ({ ...group, arm: group.arm as Arm })),
      points: groups.map((group) => ({
        ...group,
        arm: group.arm as Arm,
        at: new Date(floorTo(group.start, stepMinutes)),
      })),
      marks: await releaseMarks(db, selection),
    };
  },
});
