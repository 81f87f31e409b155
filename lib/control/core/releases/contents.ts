import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import type { Lock } from '@/lib/domain/bundle/bundle';
import {
  type AuthoredRevision,
  type Difference,
  differences,
  editsBehind,
  isDowngrade,
  type Pin,
} from '@/lib/domain/release/changes';

const select = { number: true, fingerprint: true, authorId: true, createdAt: true };

async function revisionsOf(
  db: Transaction,
  project: string,
  { kind, id }: Pick<Pin, 'kind' | 'id'>,
): Promise<AuthoredRevision[]> {
  const orderBy = { number: 'asc' } as const;
  if (kind === 'prompt') return db.promptRevision.findMany({ where: { project, prompt: id }, select, orderBy });
  if (kind === 'corpus') return db.corpusRevision.findMany({ where: { project, corpus: id }, select, orderBy });
  // A plugin has no revisions, so its installations stand in for them.
  const where = { project, subject: `plugin:${id}`, action: 'plugin.installed' };
  return (await db.auditEvent.findMany({ where, orderBy: { sequence: 'asc' } })).map(
    ({ after, actorId, at }, index) => ({
      number: index + 1,
      fingerprint: (after as { fingerprint: string }).fingerprint,
      authorId: actorId,
      createdAt: at,
    }),
  );
}

/** A lock, with the revision that each version is being taken from. */
export async function pinsOf(db: Transaction, project: string, lock: Lock): Promise<Pin[]> {
  const pins: Pin[] = [];
  const kinds = [
    ['prompt', lock.prompts],
    ['corpus', lock.corpora],
    ['plugin', lock.plugins ?? {}],
  ] as const;
  for (const [kind, versions] of kinds) {
    for (const [id, fingerprint] of Object.entries(versions)) {
      const revisions = await revisionsOf(db, project, { kind, id });
      const revision = revisions.findLast((saved) => saved.fingerprint === fingerprint)?.number ?? 0;
      pins.push({ kind, id, fingerprint, revision });
    }
  }
  return pins;
}

export type ReleaseChange = Difference & { edits: AuthoredRevision[] };

export async function changesOf(db: Transaction, release: Release, baseline?: Release): Promise<ReleaseChange[]> {
  const changes: ReleaseChange[] = [];
  for (const difference of differences(baseline?.contents ?? [], release.contents)) {
    changes.push({ ...difference, edits: editsBehind(difference, await revisionsOf(db, release.project, difference)) });
  }
  return changes;
}

/**
 * Some change a release without saving anything: by opening one that undoes newer work, or by waiving a finding since
 * its baseline started.
 */
export const authorsOf = (
  release: Release,
  changes: ReleaseChange[],
  waived: { authorId: string; createdAt: Date }[],
  baseline?: Release,
) =>
  new Set([
    ...changes.flatMap(({ edits }) => edits.flatMap(({ authorId }) => authorId ?? [])),
    ...(changes.some(isDowngrade) ? [release.openedById] : []),
    ...waived.filter(({ createdAt }) => +createdAt > +(baseline?.startedAt ?? 0)).map(({ authorId }) => authorId),
  ]);
