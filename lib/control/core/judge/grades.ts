import { Prisma, type Transaction } from '@/lib/adapters/database/client';
import { gradeReply } from '@/lib/control/core/ratios/grade';
import { isSampleable, SAMPLED_COLUMNS, type SampledTurn } from '@/lib/control/core/ratios/sample';
import type { Trace } from '@/lib/domain/conversation/turn';
import { countGrade } from '@/lib/domain/metrics/tally';
import { loadBundle } from '@/lib/serving/bundles/load';
import type { Services } from '@/lib/serving/platform/services';
import { countLate } from '@/lib/serving/recorder/rollups';
import { isTurn, type TurnKey } from './turns';

/** The condition for turns that can be graded for quality and unsupported claims. */
export const awaitsGrade = () => Prisma.sql`bundle <> '' AND grade IS NULL AND ${isSampleable()}`;

export async function takeToGrade(tx: Transaction, key: TurnKey) {
  const [turn] = await tx.$queryRaw<SampledTurn[]>`
    UPDATE "Turn" SET grade = 'null' WHERE ${isTurn(key)} AND grade IS NULL RETURNING ${SAMPLED_COLUMNS}`;
  return turn;
}

export async function gradeTurn(services: Services, turn: SampledTurn) {
  const { project, requestId, startedAt } = turn;
  const bundle = await loadBundle(services, project, turn.bundle);
  const { grade } = await gradeReply(services.ports.models, { project, bundle }, JSON.parse(turn.trace) as Trace);
  if (!grade) return;
  // The search for unsupported claims reads the start of this text.
  const text = JSON.stringify({ unsupported: grade.unsupported, quality: grade.quality, reason: grade.reason });
  await services.db.$transaction(async (tx) => {
    // A turn that was erased meanwhile has no trace left to quote.
    const { count } = await tx.turn.updateMany({
      where: { requestId, startedAt, trace: turn.trace },
      data: { grade: text },
    });
    if (count) await countLate(tx, [turn], (tally) => countGrade(tally, grade));
  });
}
