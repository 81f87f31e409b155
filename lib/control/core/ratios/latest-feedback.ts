import { Prisma } from '@/lib/adapters/database/client';

/** The latest word on one field of feedback, for the turn that the outer query calls `turn`. */
export const latestFeedback = (field: string, turn: string) =>
  Prisma.raw(`(SELECT ${field} FROM "Feedback" WHERE "requestId" = ${turn}."requestId" AND ${field} IS NOT NULL
    ORDER BY id DESC LIMIT 1)`);
