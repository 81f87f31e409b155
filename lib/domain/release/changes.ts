import { z } from 'zod';

/** One thing that a bundle pins, and the revision it was taken from. */
export const Pin = z.object({
  kind: z.enum(['prompt', 'corpus', 'plugin']),
  id: z.string(),
  fingerprint: z.string(),
  revision: z.int(),
});
export type Pin = z.infer<typeof Pin>;

export type AuthoredRevision = { number: number; fingerprint: string; authorId: string | null; createdAt: Date };

export type Difference = Pick<Pin, 'kind' | 'id'> & { from?: Pin; to?: Pin };

export const pinKey = ({ kind, id }: Pick<Pin, 'kind' | 'id'>) => `${kind}:${id}`;

export const findPin = (contents: Pin[] | undefined, kind: Pin['kind'], id: string) =>
  contents?.find((pin) => pin.kind === kind && pin.id === id);

/** What the candidate adds, changes or drops. */
export function differences(baseline: Pin[], candidate: Pin[]): Difference[] {
  const before = new Map(baseline.map((pin) => [pinKey(pin), pin]));
  const kept = new Set(candidate.map(pinKey));
  return [
    ...candidate.map((to): Difference => ({ kind: to.kind, id: to.id, from: before.get(pinKey(to)), to })),
    ...baseline
      .filter((pin) => !kept.has(pinKey(pin)))
      .map((from): Difference => ({ kind: from.kind, id: from.id, from })),
  ].filter(({ from, to }) => from?.fingerprint !== to?.fingerprint);
}

/**
 * The saves that lead from the live content to the candidate's, given the revisions in order. A restore is a save like
 * any other. Saves that left the content as it was, or that a return to the live content undid, are not among them.
 */
export function editsBehind({ from, to }: Difference, revisions: AuthoredRevision[]): AuthoredRevision[] {
  if (!to) return [];
  const history = revisions.filter(({ number }) => number <= to.revision);
  const edits = history.filter(({ fingerprint }, index) => fingerprint !== history[index - 1]?.fingerprint);
  // When live is newer than the candidate, its content may be nowhere in this history, and then every edit counts.
  return edits.slice(edits.findLastIndex(({ fingerprint }) => fingerprint === from?.fingerprint) + 1);
}

/** Live has moved past the candidate, so releasing it would undo newer work. */
export const isDowngrade = ({ from, to }: Difference) => !!from && !!to && to.revision < from.revision;
