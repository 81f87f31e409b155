import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { operation } from '@/lib/control/base/operation';
import { Moment } from '@/lib/control/base/paging';
import { COUNT_PARTS, FIGURE_PARTS, Figures, figuresOf, sumBy } from '@/lib/domain/metrics/tally';
import { floorTo, stepFor } from '@/lib/domain/ratio/rollups';
import { Flag } from '@/lib/domain/scalars';
import { MINUTE_MS } from '@/lib/domain/time';
import { acceptedRanges, BundleName, nameBundles } from './bundle-names';
import { definitionsFor, firstTraffic, readTallies, type Selection } from './figures';
import { readSelection, SelectionInput } from './selection';

const SHORTEST_FIT_MS = 10 * MINUTE_MS;
/** There are two arms, but there may be many of anything else. Their lines have fewer points. */
const MOST_POINTS_OF_MANY = 48;
const MOST_LINES = 24;

const By = z.enum(['arm', 'prompt', 'bundle', 'channel', 'scenario', 'model']);

const MOST_RELEASES = 50;

const ChartMark = z.object({
  at: Moment,
  event: z.enum(['canary', 'live', 'rolled_back']),
  release: z.string(),
  number: z.int(),
  prompt: z.string(),
});
type ChartMark = z.input<typeof ChartMark>;

/** The moments at which a release changed what customers were served. */
async function releaseMarks(db: Database, { project, environment, prompt, from, to }: Selection): Promise<ChartMark[]> {
  const during = { gte: new Date(from), lt: new Date(to) };
  const releases = await db.release.findMany({
    where: {
      project,
      environment,
      prompt,
      OR: [{ startedAt: during }, { liveAt: during }, { endedAt: during, state: 'rolled_back' }],
    },
    orderBy: { number: 'desc' },
    take: MOST_RELEASES,
  });
  return releases
    .flatMap(({ id, number, prompt, state, startedAt, liveAt, endedAt }) => {
      const moments = [
        ['canary', startedAt?.getTime() === liveAt?.getTime() ? null : startedAt],
        ['live', liveAt],
        ['rolled_back', state === 'rolled_back' ? endedAt : null],
      ] as const;
      return moments.flatMap(([event, at]) =>
        at && at >= during.gte && at < during.lt ? { at, event, release: id, number, prompt } : [],
      );
    })
    .sort((a, b) => a.at.getTime() - b.at.getTime());
}

export const getRatioSeries = operation({
  name: 'ratios.series',
  summary: 'Every figure over time, a line for each arm or other group, with the releases marked',
  route: 'GET /ratios/series',
  permission: 'project:read',
  input: SelectionInput.extend({
    by: By.default('arm'),
    p95: Flag.default(false).describe('Also work out the percentiles, which takes longer. Otherwise they are null.'),
    fit: Flag.default(false).describe('Start at the first traffic, if that is later'),
  }),
  output: z.object({
    from: Moment,
    to: Moment,
    stepMinutes: z.int(),
    by: By,
    groups: z.array(Figures.extend({ group: z.string() })).describe('Over the whole period, the busiest first'),
    points: z
      .array(Figures.extend({ at: Moment, group: z.string(), bundles: z.array(z.string()).optional() }))
      .describe(`Of the ${MOST_LINES} busiest groups. By prompt, each names the bundles that served.`),
    bundles: z.array(BundleName),
    accepted: z
      .record(z.string(), z.object({ min: z.number().optional(), max: z.number().optional() }))
      .describe("From the prompt's `ratios`, when the selection is about one prompt"),
    marks: z.array(ChartMark),
  }),
  async handler({ fit, by, p95, ...input }, context) {
    const { db } = context;
    const selection = await readSelection(context, input);
    const first = fit ? await firstTraffic(db, selection) : undefined;
    if (first) selection.from = Math.max(selection.from, Math.min(first - MINUTE_MS, selection.to - SHORTEST_FIT_MS));
    const stepMinutes = stepFor(selection.from, selection.to, by === 'arm' ? undefined : MOST_POINTS_OF_MANY);
    const own = await definitionsFor(db, selection);
    const [rows, accepted, marks] = await Promise.all([
      readTallies(
        db,
        selection,
        by === 'prompt' ? [by, 'bundle'] : [by],
        stepMinutes,
        p95 ? FIGURE_PARTS : COUNT_PARTS,
        own,
      ),
      acceptedRanges(db, selection),
      releaseMarks(db, selection),
    ]);

    const groups = sumBy(rows, (row) => row[by])
      .map(({ first, tally }) => ({ group: first[by], ...figuresOf(tally, own) }))
      .sort((a, b) => b.turns - a.turns);
    const drawn = new Set(groups.slice(0, MOST_LINES).map(({ group }) => group));
    const points = sumBy(
      rows.filter((row) => drawn.has(row[by])),
      (row) => `${floorTo(row.start, stepMinutes)} ${row[by]}`,
    ).map(({ first, rows, tally }) => ({
      at: new Date(floorTo(first.start, stepMinutes)),
      group: first[by],
      bundles: by === 'prompt' ? rows.map(({ bundle }) => bundle) : undefined,
      ...figuresOf(tally, own),
    }));
    const names = await nameBundles(db, selection, rows);
    const period = { from: new Date(selection.from), to: new Date(selection.to), stepMinutes };
    return { ...period, by, groups, points, bundles: [...names.values()], accepted, marks };
  },
});
