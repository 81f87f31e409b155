import type { Transaction } from '@/lib/adapters/database/client';
import type { OwnMeasure } from '@/lib/domain/ratio/ratio';
import type { RollupAdditions, RollupKey } from './rollups';

export type StoredTurn = RollupKey & { requestId: string; startedAt: Date };

/** `at` is when it became known. */
export type LateMeasure = OwnMeasure & { turn: StoredTurn; at: Date };

/** Keeps them, for the canary and for the list of turns behind a point. It counts nothing. */
export async function keepLateMeasures(tx: Transaction, measures: LateMeasure[]) {
  if (measures.length === 0) return;
  const rows = measures.map(({ turn: { requestId, project, startedAt }, number, at, ratio }) => ({
    requestId,
    project,
    startedAt,
    number,
    at,
    ...ratio,
  }));
  await tx.$executeRaw`
    INSERT INTO "LateMeasure" SELECT * FROM json_populate_recordset(null::"LateMeasure", ${JSON.stringify(rows)}::json)
    ON CONFLICT ("requestId", number) DO UPDATE
    SET at = excluded.at, count = excluded.count, total = excluded.total, "countBeforeGuards" = excluded."countBeforeGuards"`;
}

/** Counts each in place of what was known of its turn and ratio, so a repeat changes nothing. Lock the turns first. */
export async function replaceLateMeasures(tx: Transaction, additions: RollupAdditions, measures: LateMeasure[]) {
  if (measures.length === 0) return;
  const requestId = { in: [...new Set(measures.map(({ turn }) => turn.requestId))] };
  const number = { in: [...new Set(measures.map((measure) => measure.number))] };
  const stored = await tx.lateMeasure.findMany({ where: { requestId, number } });
  const known = new Map(stored.map((row) => [`${row.requestId} ${row.number}`, row]));
  const changed = measures.filter(({ turn, number, ratio }) => {
    const earlier = known.get(`${turn.requestId} ${number}`);
    if (earlier?.count === ratio.count && earlier.countBeforeGuards === ratio.countBeforeGuards) return false;
    if (earlier) additions.countOwn(turn, +turn.startedAt, [{ number, ratio: earlier }], -1);
    additions.countOwn(turn, +turn.startedAt, [{ number, ratio }]);
    return true;
  });
  await keepLateMeasures(tx, changed);
}
