import type { Ports } from '@/lib/runtime/ports';
import { TurnCaches } from '@/lib/runtime/ports/caches';
import { createActionPorts } from '@/lib/serving/actions/ports';
import { createCatalog } from '@/lib/serving/bundles/catalog';
import { createContext } from '@/lib/serving/context/context';
import { createModels } from '@/lib/serving/models/models';
import { createRecorder } from '@/lib/serving/recorder/recorder';
import { withTracing } from '@/lib/serving/recorder/tracing';
import type { Core } from '@/lib/serving/platform/services';

/** The ports that serve customers. */
export async function createPorts(core: Core) {
  const recorder = await withTracing(core, createRecorder(core));
  const [actionPorts, bundles, models] = await Promise.all([
    createActionPorts(core),
    createCatalog(core),
    createModels(core),
  ]);
  const context = await createContext(core, actionPorts.webhooks);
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
