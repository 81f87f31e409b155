import { committeeRefusalOf } from '@/lib/domain/committee/ruling';
import { hooks } from '@/lib/serving/platform/hooks';

/** Apart from the other hooks, since a runtime replica needs this one and nothing else of the committee. */
export const vetoHooks = hooks({
  async blockReleases(db, project, releases) {
    const motions = await db.motion.findMany({ where: { project, kind: { not: 'policy' } } });
    const prompts = [...new Set(releases.map(({ prompt }) => prompt))];
    const serving = motions.length
      ? await db.release.findMany({ where: { project, state: 'live', prompt: { in: prompts } } })
      : [];
    return (release) => {
      const isHere = ({ environment }: { environment: string }) => environment === release.environment;
      const live = serving.filter(isHere).find(({ prompt }) => prompt === release.prompt);
      return committeeRefusalOf(release, live?.contents ?? [], motions.filter(isHere));
    };
  },
});
