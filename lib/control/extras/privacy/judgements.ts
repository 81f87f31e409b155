import type { Database, Prisma, Transaction } from '@/lib/adapters/database/client';
import { deleteBefore } from '@/lib/adapters/database/expiry';

/** What is left of a verdict whose turn is gone: a yes or a no, by which the judge's agreement with people is measured. */
const WITHOUT_CUSTOMER = { reason: null, user: null, conversation: null, dueAt: null, followUntil: null };

/** Call it after the turns are deleted, so that no verdict is added behind it. */
export async function blankJudgements(db: Transaction, where: Prisma.JudgementWhereInput) {
  const drawn = { ...where, origin: { in: ['live', 'past'] } };
  await db.judgement.updateMany({ where: drawn, data: { origin: 'kept' } });
  await db.judgement.updateMany({ where, data: WITHOUT_CUSTOMER });
}

const IS_UNLABELLED = `NOT EXISTS (SELECT FROM "Label"
  WHERE project = $1 AND ratio = (SELECT id FROM "RatioDefinition" WHERE number = "Judgement".number)
    AND "requestId" = "Judgement"."requestId" AND met IS NOT NULL)`;

export async function expireJudgements(db: Database, project: string, text: Date, figures: Date) {
  await deleteBefore(db, project, 'Label', 'startedAt', figures);
  await deleteBefore(db, project, 'Label', 'startedAt', text, 'met IS NULL');
  await deleteBefore(db, project, 'Judgement', 'startedAt', text, IS_UNLABELLED);
  await blankJudgements(db, { project, startedAt: { lt: text } });
}
