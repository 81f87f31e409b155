import type { Transaction } from '@/lib/adapters/database/client';
import { addTally, emptyTally, type Tally } from '@/lib/domain/metrics/tally';
import type { OwnMeasure } from '@/lib/domain/ratio/ratio';
import { floorTo, SPANS } from '@/lib/domain/ratio/rollups';

/** What figures can be filtered and grouped by. */
export const DIMENSIONS = ['environment', 'prompt', 'bundle', 'arm', 'channel', 'scenario', 'model'] as const;
export type Dimension = (typeof DIMENSIONS)[number];
export type RollupKey = Record<Dimension | 'project', string>;

type Sums = { tally: Tally; own: Map<number, Tally> };
const emptySums = (): Sums => ({ tally: emptyTally(), own: new Map() });

function addOwn({ own }: Sums, number: number, counts: Tally) {
  const sum = own.get(number);
  if (sum) addTally(sum, counts);
  else own.set(number, [...counts]);
}

/** What some turns add to the rollups, gathered by minute. */
export class RollupAdditions {
  private readonly byMinute = new Map<string, Sums & { place: RollupKey; start: number }>();

  private sumsFor({ project, environment, prompt, bundle, arm, channel, scenario, model }: RollupKey, time: number) {
    const start = floorTo(time, 1);
    const key = `${start}\0${project}\0${environment}\0${prompt}\0${bundle}\0${arm}\0${channel}\0${scenario}\0${model}`;
    let sums = this.byMinute.get(key);
    if (!sums) {
      sums = { place: { project, environment, prompt, bundle, arm, channel, scenario, model }, start, ...emptySums() };
      this.byMinute.set(key, sums);
    }
    return sums;
  }

  tallyFor = (turn: RollupKey, time: number): Tally => this.sumsFor(turn, time).tally;

  /** A sign of -1 takes back what was counted earlier. */
  countOwn(turn: RollupKey, time: number, measures: OwnMeasure[], sign: 1 | -1 = 1) {
    if (measures.length === 0) return;
    const sums = this.sumsFor(turn, time);
    for (const { number, ratio } of measures)
      addOwn(sums, number, [sign * ratio.count, sign * ratio.total, sign * ratio.countBeforeGuards]);
  }

  /** The parameter for `ADD_TO_ROLLUPS`: a row for each span. */
  toParameter(): string {
    const rows = new Map<string, Sums & { row: object }>();
    for (const { place, start, tally, own } of this.byMinute.values()) {
      for (const minutes of SPANS) {
        const row = { ...place, minutes, start: new Date(floorTo(start, minutes)) };
        const key = JSON.stringify(row);
        const sums = rows.get(key) ?? { row, ...emptySums() };
        rows.set(key, sums);
        addTally(sums.tally, tally);
        for (const [number, counts] of own) addOwn(sums, number, counts);
      }
    }
    return JSON.stringify(
      [...rows.values()].map(({ row, tally, own }) => ({
        ...row,
        tally,
        own: own.size ? Object.fromEntries(own) : undefined,
      })),
    );
  }
}

const KEY = `project, minutes, start, ${DIMENSIONS.join(', ')}`;

/** The counts of retired definitions fall away here, so that a row does not grow with every edit. */
const SUM_OF_OWN = `
  SELECT jsonb_object_agg(key, sums) FROM (
    SELECT key, jsonb_build_array(${[0, 1, 2].map((at) => `sum((value -> ${at})::numeric)`)}) AS sums
    FROM (SELECT * FROM jsonb_each(old.own) UNION ALL SELECT * FROM jsonb_each(excluded.own)) AS either
    WHERE key = ANY(ARRAY(SELECT number::text FROM "RatioDefinition" WHERE "retiredAt" IS NULL)) GROUP BY key
  ) AS each`;

/** SQL that takes `RollupAdditions.toParameter()` as `$1`. Rows are locked in one order, so replicas cannot deadlock. */
export const ADD_TO_ROLLUPS = `
  INSERT INTO "Rollup" AS old SELECT * FROM json_populate_recordset(null::"Rollup", $1::json) ORDER BY ${KEY}
  ON CONFLICT (${KEY}) DO UPDATE
  SET tally = ARRAY(SELECT coalesce(a, 0) + coalesce(b, 0) FROM unnest(old.tally, excluded.tally) AS pair(a, b)),
    own = CASE WHEN excluded.own IS NULL THEN old.own ELSE (${SUM_OF_OWN}) END`;

/** Call it at most once in a transaction, or its locks would be out of that order. */
export const addToRollups = (tx: Transaction, additions: RollupAdditions) =>
  tx.$executeRawUnsafe(ADD_TO_ROLLUPS, additions.toParameter());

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
