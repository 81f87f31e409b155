import type { Ports } from '@/lib/runtime/ports';
import { TurnCaches } from '@/lib/runtime/ports/caches';
import { createActionPorts } from '@/lib/serving/actions/ports';
import { createBundleCatalog } from '@/lib/serving/bundles/catalog';
import { createContext } from '@/lib/serving/context/context';
import { createModels } from '@/lib/serving/models/models';
import type { Platform } from '@/lib/serving/platform/services';
import { createRecorder } from '@/lib/serving/recorder/recorder';
import { withTracing } from '@/lib/serving/recorder/tracing';

/** The ports that serve customers. */
export async function createPorts(platform: Platform) {
  const recorder = await withTracing(platform, createRecorder(platform));
  const [actionPorts, bundles, models] = await Promise.all([
    createActionPorts(platform),
    createBundleCatalog(platform),
    createModels(platform),
  ]);
  const context = await createContext(platform, actionPorts.webhooks);
  return {
    ...actionPorts,
    bundles,
    caches: new TurnCaches(),
    context,
    models,
    recorder,
    now: Date.now,
  } satisfies Ports;
}
