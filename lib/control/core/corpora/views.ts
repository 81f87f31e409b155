import { z } from 'zod';
import type { Database } from '@/lib/adapters/database/client';
import { Row } from '@/lib/domain/corpus/row';

export const changeCountFields = { added: z.int(), changed: z.int(), removed: z.int() };
export const SavedView = z.object({ fingerprint: z.string(), revision: z.int(), rows: z.int(), ...changeCountFields });
export const ChangeView = z.object({ _id: z.string(), before: Row.optional(), after: Row.optional() });

export const ClashView = z.object({
  _id: z.string(),
  base: Row.optional(),
  theirs: Row.optional(),
  yours: Row.optional(),
});

export const RevisionNumber = z.coerce.number<number>().int().min(0).max(2_000_000_000);
export const RevisionName = z
  .union([z.string().regex(/^[\da-f]{64}$/), RevisionNumber])
  .describe("A revision's number or its fingerprint");

/** A function from a user's id to their name. */
export async function authorNames(db: Database, authored: { authorId: string }[]) {
  const ids = [...new Set(authored.map(({ authorId }) => authorId))];
  const users = await db.user.findMany({ where: { id: { in: ids } }, select: { id: true, name: true } });
  return (authorId: string) => users.find(({ id }) => id === authorId)?.name ?? '';
}
