import type { Transaction } from '@/lib/adapters/database/client';
import { addTally, emptyTally, type Tally } from '@/lib/domain/metrics/tally';
import type { OwnMeasure } from '@/lib/domain/ratio/ratio';
import { floorTo, placeOfOwn, SPANS } from '@/lib/domain/ratio/rollups';

/** What figures can be filtered and grouped by. */
export const DIMENSIONS = ['environment', 'prompt', 'bundle', 'arm', 'channel', 'scenario', 'model'] as const;
export type Dimension = (typeof DIMENSIONS)[number];
export type RollupKey = Record<Dimension | 'project', string>;

/** The minutes of one place. With a page, they are the own ratios'. */
type Series = { place: RollupKey & { page?: number }; byMinute: Map<number, Tally> };

/** What some turns add to the rollups, gathered by minute. */
export class RollupAdditions {
  private readonly series = new Map<string, Series>();

  tallyFor(
    { project, environment, prompt, bundle, arm, channel, scenario, model }: RollupKey,
    time: number,
    page?: number,
  ): Tally {
    const key = `${page}\0${project}\0${environment}\0${prompt}\0${bundle}\0${arm}\0${channel}\0${scenario}\0${model}`;
    let series = this.series.get(key);
    if (!series) {
      series = {
        place: { project, environment, prompt, bundle, arm, channel, scenario, model, page },
        byMinute: new Map(),
      };
      this.series.set(key, series);
    }
    const start = floorTo(time, 1);
    const tally = series.byMinute.get(start) ?? (page === undefined ? emptyTally() : []);
    series.byMinute.set(start, tally);
    return tally;
  }

  /** A sign of -1 takes back what was counted earlier. */
  countOwn(turn: RollupKey, time: number, measures: OwnMeasure[], sign: 1 | -1 = 1) {
    for (const { number, ratio } of measures) {
      const { page, at } = placeOfOwn(number);
      const tally = this.tallyFor(turn, time, page);
      while (tally.length < at + 3) tally.push(0);
      [ratio.count, ratio.total, ratio.countBeforeGuards].forEach((part, offset) => {
        tally[at + offset] = (tally[at + offset] ?? 0) + sign * part;
      });
    }
  }

  /** The parameter for `ADD_TO_ROLLUPS`: a row for each span. */
  toParameter(): string {
    const rows = [...this.series.values()].flatMap(({ place, byMinute }) =>
      SPANS.flatMap((minutes) => {
        const sums = new Map<number, Tally>();
        for (const [minute, tally] of byMinute) {
          const start = floorTo(minute, minutes);
          const sum = sums.get(start) ?? [];
          while (sum.length < tally.length) sum.push(0);
          sums.set(start, addTally(sum, tally));
        }
        return [...sums].map(([start, tally]) => ({ ...place, minutes, start: new Date(start).toISOString(), tally }));
      }),
    );
    return JSON.stringify(rows);
  }
}

const KEY = `project, minutes, start, ${DIMENSIONS.join(', ')}`;

const addTo = (table: string, key: string, which: string) => `
  INSERT INTO "${table}" AS old (${key}, tally) SELECT ${key}, tally FROM additions WHERE ${which} ORDER BY ${key}
  ON CONFLICT (${key}) DO UPDATE
  SET tally = ARRAY(SELECT coalesce(a, 0) + coalesce(b, 0) FROM unnest(old.tally, excluded.tally) AS pair(a, b))`;

/**
 * SQL to follow a WITH, which takes `RollupAdditions.toParameter()` as `$1`. Rows are locked in one order, so replicas
 * cannot deadlock.
 */
export const ADD_TO_ROLLUPS = `
  additions AS (SELECT * FROM json_populate_recordset(null::"OwnRollup", $1::json)),
  own AS (${addTo('OwnRollup', `${KEY}, page`, 'page IS NOT NULL')}) ${addTo('Rollup', KEY, 'page IS NULL')}`;

/** Call it at most once in a transaction, or its locks would be out of that order. */
export const addToRollups = (tx: Transaction, additions: RollupAdditions) =>
  tx.$executeRawUnsafe(`WITH ${ADD_TO_ROLLUPS}`, additions.toParameter());

/** What is learnt about turns later counts in their own minute. */
export async function countLate<Turn extends RollupKey & { startedAt: Date }>(
  tx: Transaction,
  turns: Turn[],
  count: (tally: Tally, turn: Turn) => void,
) {
  const additions = new RollupAdditions();
  for (const turn of turns) count(additions.tallyFor(turn, turn.startedAt.getTime()), turn);
  await addToRollups(tx, additions);
}
