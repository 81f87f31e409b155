import type { Place } from './bundles';

type Values = Record<string, unknown>;

export type Lookup = { webhook: string; timeoutMs: number; cacheMs: number };

export interface ContextSources {
  /** What was pushed and is in force, from memory: values by name, and a list of `events`. */
  business(place: Place, now: number): Values | undefined;
  /** What the app's own service says about a user. Rejects if it fails or is late. */
  lookUp(place: Place, user: string, lookup: Lookup): Promise<Values>;
  /** The user's latest ratings and comments, newest first. */
  feedback(place: Place, user: string): Promise<Values[]>;
}
