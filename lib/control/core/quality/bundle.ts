import type { Bundle } from '@/lib/domain/bundle/bundle';
import { fingerprint } from '@/lib/domain/fingerprint';
import type { Platform } from '@/lib/serving/platform/services';
import { qualityReportOn } from './inspection';

/** The quality gate on exactly what a bundle pins. Cached, so it may be asked on every read of a release. */
export async function qualityOfBundle(platform: Platform, project: string, { lock }: Pick<Bundle, 'lock'>) {
  const prompts = Object.values(lock.prompts);
  const reports = await Promise.all(
    Object.entries(lock.corpora).map(([corpus, revision]) =>
      qualityReportOn(platform, { project, corpus, revision, prompts, corpora: lock.corpora }),
    ),
  );
  const all = reports.flatMap((report) => report.findings);
  const blocking = all.filter(({ severity }) => severity === 'block');
  const waivers = reports.flatMap((report) => report.waivers);
  return {
    rows: reports.reduce((sum, { rows }) => sum + rows, 0),
    blocks: blocking.length > 0,
    findings: [...blocking, ...all.filter(({ severity }) => severity === 'warn')],
    waivers,
    /** Changes when a waiver that matters to this bundle comes or goes. */
    digest: fingerprint('waivers', waivers.map(({ id }) => id).sort()),
  };
}
