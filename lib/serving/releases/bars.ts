import type { Transaction } from '@/lib/adapters/database/client';
import { withdrawnIn } from '@/lib/control/core/releases/contents';
import { type Line, type Release, typed } from '@/lib/control/core/releases/store';
import { typed as typedMotion } from '@/lib/control/extras/committee/store';
import { refusalOf } from '@/lib/domain/committee/ruling';
import { withdrawnMessage } from '@/lib/domain/release/review';
import type { Wording } from '@/lib/domain/wording';

type Candidate = Line & Pick<Release, 'id' | 'state' | 'bundle' | 'contents'>;

/**
 * The one check of whether a bundle may be served to anybody: as a canary, after a rollback, as a stand-in, by its
 * revision or to a test account. Gives the reason against each release that may not be, by its id.
 */
export async function barsOn(db: Transaction, releases: Candidate[]) {
  const bars = new Map<string, Wording>();
  for (const project of new Set(releases.map((release) => release.project))) {
    const own = releases.filter((release) => release.project === project);
    const withdrawn = await withdrawnIn(db, project);
    const motions = (await db.motion.findMany({ where: { project, kind: { not: 'policy' } } })).map(typedMotion);
    const where = { project, state: 'live', prompt: { in: [...new Set(own.map(({ prompt }) => prompt))] } };
    const serving = motions.length ? (await db.release.findMany({ where })).map(typed) : [];
    for (const release of own) {
      const isHere = ({ environment }: { environment: string }) => environment === release.environment;
      const live = serving.filter(isHere).find(({ prompt }) => prompt === release.prompt);
      const bar =
        withdrawnMessage(withdrawn(release)) ?? refusalOf(release, live?.contents ?? [], motions.filter(isHere));
      if (bar) bars.set(release.id, bar);
    }
  }
  return bars;
}

export const barOn = async (db: Transaction, release: Candidate) => (await barsOn(db, [release])).get(release.id);
