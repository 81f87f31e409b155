import { once } from 'node:events';
import type { createQueue } from '@/lib/adapters/database/queue';
import type { Settings } from '@/lib/adapters/settings';
import { createControlApi } from '@/lib/api/control';
import { prepareInstall } from '@/lib/control/base/access/first-run';
import { jobs, routines } from '@/lib/control/registry';
import { startRoutines } from '@/lib/serving/platform/routines';
import type { Platform, Services } from '@/lib/serving/platform/services';

/** What a runtime replica never loads: the control API, jobs and routines. */
export function startControl(services: Services, settings: Settings, queue: ReturnType<typeof createQueue>) {
  const stopRoutines = startRoutines(routines, services);
  services.onStop(() => Promise.all([queue.stop(), stopRoutines()]));

  void queue.work(async ({ name, input }) => {
    try {
      const job = jobs.find((candidate) => candidate.name === name);
      if (!job) throw new Error(`The job ${name} is not exported from its feature's index.`);
      await job.run(input, services);
    } catch (error) {
      services.log.error({ err: error, job: name }, 'A job failed, and will run again');
      throw error;
    }
  });
  return createControlApi(services, settings);
}

/** The path of the set-up link, if there is no admin. Without the database, the work is done when it returns. */
export function prepareFirstRun(platform: Platform, settings: Settings): Promise<string | undefined> {
  const { db, link, log } = platform;
  async function later() {
    if (!link.up) await once(link, 'up');
    const setupPath = await prepareFirstRun(platform, settings);
    if (setupPath) console.log(`Create the first admin at ${settings.publicUrl ?? ''}${setupPath}`);
  }
  return link.withFallback(
    () => prepareInstall(db, settings.admin),
    () => void later().catch((error) => log.error({ err: error }, 'Could not finish starting')),
  );
}
