import type { Transaction } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { withdrawnMessage } from '@/lib/domain/release/review';
import type { Wording } from '@/lib/domain/wording';
import { hooksFor, type ServedRelease } from '../platform/hooks';

export async function withdrawnIn(db: Transaction, project: string) {
  const found = await db.withdrawal.findMany({ where: { project }, select: { fingerprint: true } });
  const withdrawn = new Set(found.map(({ fingerprint }) => fingerprint));
  /** The names of what a release holds that is withdrawn. */
  return ({ prompt, bundle, contents }: Pick<Release, 'prompt' | 'bundle' | 'contents'>) =>
    withdrawn.has(bundle) ? [prompt] : contents.filter((pin) => withdrawn.has(pin.fingerprint)).map(({ id }) => id);
}

/**
 * The one check of whether a bundle may be served to anybody: as a canary, after a rollback, as a stand-in, by its
 * revision or to a test account. Gives the reason against each release that may not be, by its id.
 */
export async function blocksOn(db: Transaction, releases: ServedRelease[]): Promise<Map<string, Wording>> {
  const blocks = new Map<string, Wording>();
  for (const project of new Set(releases.map((release) => release.project))) {
    const own = releases.filter((release) => release.project === project);
    const withdrawn = await withdrawnIn(db, project);
    const checks = [(release: ServedRelease) => withdrawnMessage(withdrawn(release))];
    for (const blockReleases of hooksFor('blockReleases')) checks.push(await blockReleases(db, project, own));
    for (const release of own) {
      const reason = checks.map((check) => check(release)).find(Boolean);
      if (reason) blocks.set(release.id, reason);
    }
  }
  return blocks;
}

export const blockOn = async (db: Transaction, release: ServedRelease) =>
  (await blocksOn(db, [release])).get(release.id);
