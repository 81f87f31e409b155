import { z } from 'zod';

/** A prompt, corpus or model. Its key is its kind, a colon and its id. */
export const LineageNode = z.object({
  key: z.string(),
  kind: z.enum(['prompt', 'corpus', 'model']),
  id: z.string(),
  name: z.string().nullable(),
  revision: z.int().nullable(),
  status: z.enum(['live', 'behind', 'archived', 'missing']).nullable(),
});
export type LineageNode = z.infer<typeof LineageNode>;

/** `from` depends on `to`. */
export const Dependency = z.object({
  from: z.string(),
  to: z.string(),
  kind: z.enum(['route', 'fragment', 'corpus', 'model']),
  when: z.string().optional().describe("A route's name, intent or condition. A default route has none."),
});
export type Dependency = z.infer<typeof Dependency>;
