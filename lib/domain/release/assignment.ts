import { hash } from 'node:crypto';
import type { Arm } from '../bundle/bundle';

export const BUCKETS = 10_000;

/** Salted per release, or the same customers would get every canary. */
export function bucket(salt: string, unit: string): number {
  // The first six bytes as one number. As text, since allocating a Buffer costs more than the hash.
  const bytes = hash('sha256', `${salt}:${unit}`, 'binary');
  let rest = 0;
  for (let at = 0; at < 6; at++) rest = (rest * 256 + bytes.charCodeAt(at)) % BUCKETS;
  return rest;
}

export const isInRollout = (salt: string, unit: string, percent: number) =>
  bucket(salt, unit) < Math.round(percent * (BUCKETS / 100));

type Served = { release: string; bundle: string };

/** The canary's percentage from a moment on. */
export type Share = { at: number; percent: number };

/** What one prompt serves in one environment. */
export type Serving = {
  project: string;
  environment: string;
  prompt: string;
  /** Absent while only test accounts can reach a first release. */
  live?: Served;
  canary?: Served & { percent: number; salt: string; shares: Share[]; by: 'user' | 'conversation' };
  /** Test accounts, by user. */
  pinned: Map<string, Served>;
};

/** What a key's environment serves, as JSON: all that an SDK needs to assign a caller as the server would. */
export type Published = {
  environment: string;
  defaultPrompt: string | null;
  /** The prompts that are not served here, for which the default prompt must not stand in. */
  unserved?: string[];
  prompts: (Omit<Serving, 'pinned'> & { pinned: [testerHash: string, Served][] })[];
  /** The business values and events in force. */
  context?: Record<string, unknown>;
  /** It grows when a corpus row is erased for privacy. Copies of bundles from before that are out of date. */
  erasedRows?: number;
};

/** How a test account is published, so that a runtime key reads no customer's id. */
export const testerHash = ({ project, environment, prompt }: Omit<Serving, 'pinned'>, user: string) =>
  hash('sha256', [project, environment, prompt, user].join('\n'));

export const fingerprintsIn = ({ live, canary, pinned }: Serving): string[] =>
  [live, canary, ...pinned.values()].flatMap((served) => served?.bundle ?? []);

type Caller = { user?: string; conversation?: string; conversationStartedAt?: number };

/** `canary` is the running canary whose draw decided the arm. It is absent when nothing was drawn. */
export type Assignment = Served & { arm: Arm; canary?: string };

/**
 * A conversation keeps its arm while the share grows, so it is drawn against the share at its start. One older than the
 * canary is drawn against today's, or old conversations would crowd the live arm and bias the comparison.
 */
function percentFor({ percent, shares }: NonNullable<Serving['canary']>, startedAt?: number) {
  if (startedAt === undefined || percent === 100) return percent;
  const then = shares.findLast(({ at }) => at <= startedAt);
  return Math.min(percent, then?.percent ?? percent);
}

/** Field by field: a spread here would cost more than the rest of an SDK's render. */
const on = ({ release, bundle }: Served, arm: Arm, canary?: string): Assignment => ({ release, bundle, arm, canary });

/** Undefined when this caller has nothing to be served. */
export function assign({ live, canary, pinned }: Serving, caller: Caller): Assignment | undefined {
  const tested = caller.user ? pinned.get(caller.user) : undefined;
  if (tested) return on(tested, 'canary');
  const unit = canary?.by === 'conversation' ? caller.conversation || caller.user : caller.user || caller.conversation;
  if (!canary || !unit) return live && on(live, 'live');
  return isInRollout(canary.salt, unit, percentFor(canary, caller.conversationStartedAt))
    ? on(canary, 'canary', canary.release)
    : live && on(live, 'live', canary.release);
}
