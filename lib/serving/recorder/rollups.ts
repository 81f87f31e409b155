import type { Transaction } from '@/lib/adapters/database/client';
import { addTally, emptyTally, type Tally } from '@/lib/domain/metrics/tally';
import { floorTo, SPANS } from '@/lib/domain/ratio/rollups';

/** What figures can be filtered and grouped by. */
export const DIMENSIONS = ['environment', 'prompt', 'bundle', 'arm', 'channel', 'scenario', 'model'] as const;
export type Dimension = (typeof DIMENSIONS)[number];
export type RollupKey = Record<Dimension | 'project', string>;

type Addition = RollupKey & { start: number; tally: Tally };

/** What some turns add to the rollups, gathered by minute. */
export class RollupAdditions {
  private readonly byMinute = new Map<string, Addition>();

  tallyFor({ project, environment, prompt, bundle, arm, channel, scenario, model }: RollupKey, time: number): Tally {
    const start = floorTo(time, 1);
    const key = `${start}\0${project}\0${environment}\0${prompt}\0${bundle}\0${arm}\0${channel}\0${scenario}\0${model}`;
    let addition = this.byMinute.get(key);
    if (!addition) {
      addition = { project, environment, prompt, bundle, arm, channel, scenario, model, start, tally: emptyTally() };
      this.byMinute.set(key, addition);
    }
    return addition.tally;
  }

  /** The parameter for `ADD_TO_ROLLUPS`: a row for each span. */
  toParameter(): string {
    const rows = new Map<string, object & { tally: Tally }>();
    for (const { start, tally, ...place } of this.byMinute.values()) {
      for (const minutes of SPANS) {
        const row = { ...place, minutes, start: new Date(floorTo(start, minutes)) };
        const key = JSON.stringify(row);
        rows.set(key, { ...row, tally: addTally(rows.get(key)?.tally ?? emptyTally(), tally) });
      }
    }
    return JSON.stringify([...rows.values()]);
  }
}

const KEY = `project, minutes, start, ${DIMENSIONS.join(', ')}`;

/** SQL that takes `RollupAdditions.toParameter()` as `$1`. Rows are locked in one order, so replicas cannot deadlock. */
export const ADD_TO_ROLLUPS = `
  INSERT INTO "Rollup" AS old SELECT * FROM json_populate_recordset(null::"Rollup", $1::json) ORDER BY ${KEY}
  ON CONFLICT (${KEY}) DO UPDATE
  SET tally = ARRAY(SELECT coalesce(a, 0) + coalesce(b, 0) FROM unnest(old.tally, excluded.tally) AS pair(a, b))`;

/** What is learnt about turns later counts in their own minute. */
export async function countLate<Turn extends RollupKey & { startedAt: Date }>(
  tx: Transaction,
  turns: Turn[],
  count: (tally: Tally, turn: Turn) => void,
) {
  const additions = new RollupAdditions();
  for (const turn of turns) count(additions.tallyFor(turn, turn.startedAt.getTime()), turn);
  await tx.$executeRawUnsafe(ADD_TO_ROLLUPS, additions.toParameter());
}
