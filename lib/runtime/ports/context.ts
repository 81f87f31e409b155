import type { ProjectEnvironment } from './bundles';

type Values = Record<string, unknown>;

export type UserLookup = { webhook: string; timeoutMs: number; cacheMs: number };

export interface ContextSources {
  /** What was pushed and is in force, from memory: values by name, and a list of `events`. */
  business(place: ProjectEnvironment, now: number): Values | undefined;
  /** What the app's own service says about a user. Rejects if it fails or is late. */
  lookUp(place: ProjectEnvironment, user: string, lookup: UserLookup): Promise<Values>;
  /** The user's latest ratings and comments, newest first. */
  feedback(place: ProjectEnvironment, user: string): Promise<Values[]>;
}
