import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { Assignment, Serving } from '@/lib/domain/release/assignment';

export type ProjectEnvironment = { project: string; environment: string };

export type CallerIdentity = { user?: string; conversation?: string; conversationStartedAt?: number };

/** A bundle, and the release that put it on the caller's arm. */
export type ServedBundle = Omit<Assignment, 'bundle'> & { bundle: Bundle };

export interface Bundles {
  has(place: ProjectEnvironment, prompt: string): boolean;
  /** The prompts that are live here. */
  list(place: ProjectEnvironment): string[];
  /** Every prompt's arms here. A change replaces all of them. */
  servings(place: ProjectEnvironment): Serving[];
  /** A bundle that one of those names, or a Problem. */
  load(place: ProjectEnvironment, fingerprint: string): Promise<Bundle>;
  /** This caller's bundle, from memory, or a Problem. It waits only for a bundle that is still being loaded. */
  assign(place: ProjectEnvironment, prompt: string, caller: CallerIdentity): Promise<ServedBundle>;
}
