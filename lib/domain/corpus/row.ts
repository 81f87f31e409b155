import { z } from 'zod';

export const CorpusKind = z.enum(['examples', 'knowledge', 'cases']);
export type CorpusKind = z.infer<typeof CorpusKind>;

/** Cells are text, exactly as typed. `_id` is ours, and no part of the fingerprint. */
export const Row = z.object({ _id: z.string(), input: z.string(), output: z.string() }).catchall(z.string());
export type Row = z.infer<typeof Row>;
