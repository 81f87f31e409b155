import { z } from 'zod';

/** Kept with a revision of a prompt or a corpus, and shown to nobody. */
export const RevisionMark = z
  .string()
  .regex(/^[\w-]{1,100}$/)
  .describe('Left by a client, such as `reins push`, to know its own revisions by');
