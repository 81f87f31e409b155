import type { Release } from '@/lib/adapters/database/generated/client';
import type { Wording } from '@/lib/domain/wording';
import { loadLock } from '@/lib/serving/bundles/load';
import type { Services } from '@/lib/serving/platform/services';
import { qualityOfBundle } from '../quality/bundle';

/** `waivers` is a digest of `waived`. */
export type ReleaseQuality = {
  errors: Wording[];
  waivers: string | null;
  waived: { authorId: string; createdAt: Date }[];
};

/** The quality gate matters only in review, so later reads skip its cost. */
export async function qualityOf(services: Services, { state, project, bundle }: Release): Promise<ReleaseQuality> {
  if (state !== 'review') return { errors: [], waivers: null, waived: [] };
  const { findings, digest, waivers } = await qualityOfBundle(services, project, {
    lock: await loadLock(services.db, project, bundle),
  });
  return {
    errors: findings.filter(({ severity }) => severity === 'block').map(({ message }) => message),
    waivers: digest,
    waived: waivers,
  };
}
