import type { Prisma, Transaction } from '@/lib/adapters/database/client';

const BLANK = '{"blank":true';

/** Takes the customer out of these actions. The rows stay, since deleting one would free its claim. */
export async function blankActions(tx: Transaction, where: Prisma.ActionWhereInput, most?: number) {
  const found = await tx.action.findMany({
    where: { ...where, NOT: { content: { startsWith: BLANK } } },
    select: { id: true },
    take: most,
  });
  const ids = found.map(({ id }) => id);
  if (ids.length === 0) return 0;
  await tx.$executeRaw`UPDATE "ActionAttempt" SET snapshot = '{}' WHERE "actionId" = ANY(${ids})`;
  // With its arguments gone, one that waited for a person can no longer run.
  return tx.$executeRaw`UPDATE "Action" SET "user" = NULL, conversation = NULL, "conversationId" = NULL,
      content = ${BLANK} || ',"args":{},"question":"","labels":{},"title":' || to_json(name)::text || '}',
      state = CASE WHEN state = 'waiting' THEN 'rejected' WHEN state IN ('failed', 'unknown') THEN 'dismissed' ELSE state END
    WHERE id = ANY(${ids})`;
}
