import { z } from 'zod';
import { worded } from '@/lib/domain/parse';

export const ById = z.object({ id: z.string() });

/** A cursor in a list that is ordered by number. */
export const Position = z.coerce.number<string>().pipe(z.int32()).optional();

export const Reason = z.string().trim().min(1).max(2000);
/** An empty one is none. */
export const OptionalReason = z
  .string()
  .trim()
  .max(2000)
  .nullish()
  .transform((reason) => reason || undefined);

/** Projects and environments are named in paths, keys and shell commands. */
export const Slug = z.string().refine(
  (id) => /^[a-z0-9][a-z0-9-]{0,39}$/.test(id),
  worded({
    en: 'Use up to 40 lower-case letters, digits and hyphens.',
    zh: '请使用小写字母、数字和连字符，最多 40 个。',
  }),
);

/** Kept with a revision of a prompt or a corpus, and shown to nobody. */
export const RevisionMark = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .describe('Left by a client, such as `reins push`, to know its own revisions by');
