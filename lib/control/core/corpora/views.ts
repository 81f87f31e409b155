import { z } from 'zod';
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
