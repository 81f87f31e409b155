import { announceChange } from '@/lib/adapters/database/changes';
import type { Platform } from '@/lib/serving/platform/services';

/** Stored, because a stream cannot take back what it has sent: every replica must know before its first turn. */
export async function noteStartsInReasoning({ db }: Platform, project: string, model: string) {
  const where = { project_model: { project, model } };
  if ((await db.modelSetting.findUnique({ where }))?.startsInReasoning) return;
  await db.$transaction(async (tx) => {
    const seen = { startsInReasoning: true };
    await tx.modelSetting.upsert({ where, create: { project, model, ...seen }, update: seen });
    await announceChange(tx);
  });
}
