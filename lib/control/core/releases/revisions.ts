import { LRUCache } from 'lru-cache';
import type { Database } from '@/lib/adapters/database/client';
import { findPin } from '@/lib/domain/release/changes';
import { blockOn } from '@/lib/serving/releases/blocks';
import { type Deployment, findRelease } from './store';

const revisionCache = () =>
  new LRUCache<string, number, { db: Database; project: string }>({
    max: 10_000,
    ignoreFetchAbort: true,
    async fetchMethod(id, _stale, { context: { db, project } }) {
      const { contents, prompt } = await findRelease(db, project, id);
      return findPin(contents, 'prompt', prompt)?.revision;
    },
  });

/** The revision of its own prompt that a release was made from. */
export const revisionOfRelease = (db: Database, project: string, release: string) =>
  db.caches.of(revisionCache).forceFetch(release, { context: { db, project } });

/** The latest release of that revision that is or was live, unless it has been rolled back or blocked. */
export async function releaseOfRevision(db: Database, deployment: Deployment, revision: number) {
  const contents = { array_contains: [{ kind: 'prompt', id: deployment.prompt, revision }] };
  const found = await db.release.findFirst({
    where: { ...deployment, state: { in: ['live', 'superseded'] }, contents },
    orderBy: { number: 'desc' },
  });
  return found && !(await blockOn(db, found)) ? found : undefined;
}
