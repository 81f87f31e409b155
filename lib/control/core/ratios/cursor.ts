import { z } from 'zod';
import { Prisma } from '@/lib/adapters/database/client';

/** A place in a list of turns, newest first. */
export const TimeCursor = z
  .string()
  .regex(/^\d{1,14} /)
  .optional();

export const cursorOf = (last: { startedAt: Date; requestId: string }) =>
  `${last.startedAt.getTime()} ${last.requestId}`;

export function beforeCursor(cursor: string | undefined) {
  if (!cursor) return Prisma.sql`true`;
  const [time, requestId] = cursor.split(' ');
  const at = new Date(Number(time));
  return Prisma.sql`"startedAt" <= ${at} AND ("startedAt" < ${at} OR "requestId" < ${requestId})`;
}
