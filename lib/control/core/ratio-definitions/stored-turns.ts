import { type Database, Prisma, type Transaction } from '@/lib/adapters/database/client';
import type { Feedback } from '@/lib/adapters/database/generated/client';
import { ERASED } from '@/lib/domain/corpus/row';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { ruledTurnOf } from '@/lib/domain/ratio-definitions/ruled-turn';
import type { RuledTurn, Rules } from '@/lib/domain/ratio-definitions/rules';
import type { StoredTurn } from '@/lib/serving/recorder/late-measures';
import { reportedMeasures } from '@/lib/serving/recorder/reported-measures';
import { DIMENSIONS } from '@/lib/serving/recorder/rollups';

/** Few enough that the embedded database soon gives others their turn. */
export const SLICE_TURNS = 1000;
const SLICE_BYTES = 16_000_000;

export type PastTurn = StoredTurn & { measuredTo: number | null; ruled: RuledTurn };

/** Where the newest slice of these turns begins. Turns of one millisecond are never parted. */
export async function startOfSlice(db: Database, turns: Prisma.Sql): Promise<Date | null> {
  const [{ start }] = await db.$queryRaw<[{ start: Date | null }]>`
    SELECT min("startedAt") AS start FROM (
      SELECT "startedAt", sum(bytes) OVER (ORDER BY "startedAt" DESC ROWS UNBOUNDED PRECEDING) - bytes AS newer FROM (
        SELECT "startedAt", octet_length(trace) AS bytes FROM "Turn" WHERE ${turns} ORDER BY "startedAt" DESC LIMIT ${SLICE_TURNS}
      ) AS newest
    ) AS sized WHERE newer < ${SLICE_BYTES}`;
  return start;
}

/** Turns as these rules read them. A trace is large, so it is read only where they need it. */
export async function readPastTurns(db: Database, turns: Prisma.Sql, { readsTrace }: Rules): Promise<PastTurn[]> {
  const isNeeded = Prisma.raw(readsTrace ? 'true' : `strpos(trace, '"replyBeforeGuards":') > 0`);
  const { text, values } = Prisma.sql`
    SELECT "requestId", "startedAt", project, ${Prisma.raw(DIMENSIONS.join(', '))}, "measuredTo", question, reply,
      CASE WHEN ${isNeeded} THEN trace END AS trace
    FROM "Turn" WHERE ${turns} AND reply <> ${ERASED}`;
  const { rows } = await db.pool.query(text, values);
  return rows.map(({ question, reply, trace, ...turn }) => ({
    ...turn,
    ruled: trace ? ruledTurnOf(JSON.parse(trace)) : { question, reply, actions: [], refused: [] },
  }));
}

/** What the app has reported of these turns, for the definitions that count its events and scores. */
export async function readReported(db: Transaction, definitions: RatioDefinition[], turns: PastTurn[]) {
  if (!definitions.some(({ event, score }) => event || score)) return [];
  const byTurn = new Map(turns.map(({ requestId }): [string, Feedback[]] => [requestId, []]));
  const where = { requestId: { in: [...byTurn.keys()] } };
  for (const row of await db.feedback.findMany({ where, orderBy: { id: 'asc' } })) byTurn.get(row.requestId)?.push(row);
  return turns.flatMap((turn) => reportedMeasures(definitions, turn, byTurn.get(turn.requestId) ?? []));
}
