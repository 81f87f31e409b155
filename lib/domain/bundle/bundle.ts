import { z } from 'zod';
import type { Prompt } from '../prompt/schema';
import type { RouteTarget } from '../prompt/sections/routing';
import type { Retriever } from '../retrieval/retriever';

/** Name → fingerprint. Not `z.record`, which would drop a name such as "__proto__". */
const Pins = z
  .custom<Record<string, string>>(
    (pins) => typeof pins === 'object' && Object.values(pins ?? [0]).every((pin) => typeof pin === 'string'),
  )
  .meta({ type: 'object', additionalProperties: { type: 'string' } });

/** A bundle as it is stored: the prompt it serves, and the exact version of everything that prompt reaches. */
export const Lock = z.object({
  prompt: z.string(),
  prompts: Pins,
  corpora: Pins,
  plugins: Pins.optional(),
  /** The prompt that each set of tags meant when the bundle was built. */
  routes: z.record(z.string(), z.string()).optional(),
});
export type Lock = z.infer<typeof Lock>;

/** A bundle compiled and held in memory. */
export type Bundle = {
  fingerprint: string;
  lock: Lock;
  prompt: Prompt;
  /** Every pinned prompt by id, this one included. */
  prompts: ReadonlyMap<string, Prompt>;
  /** Every pinned corpus of examples or knowledge, by id. */
  retrievers: ReadonlyMap<string, Retriever>;
};

export const Arm = z.enum(['live', 'canary']);
export type Arm = z.infer<typeof Arm>;

export const routeKey = (tags: string[]): string => JSON.stringify(tags.toSorted());

/** The pinned prompt that a routing rule points at. */
export function routeTarget({ lock, prompts }: Pick<Bundle, 'lock' | 'prompts'>, target: RouteTarget): Prompt {
  const prompt = prompts.get(typeof target === 'string' ? target : (lock.routes?.[routeKey(target.tags)] ?? ''));
  if (!prompt) throw new Error(`The bundle of ${lock.prompt} does not pin ${JSON.stringify(target)}`);
  return prompt;
}
