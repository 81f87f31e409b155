import { createActionPorts } from '@/lib/control/actions/ports';
import { createModels } from '@/lib/control/providers/models';
import { createRecorder } from '@/lib/control/ratios/recorder';
import type { Core } from '@/lib/control/services';
import { createCatalog } from '@/lib/control/serving/catalog';
import { createContext } from '@/lib/control/serving/context';
import type { Ports } from '@/lib/runtime/ports';
import { withTracing } from './tracing';

/** The ports that serve customers. */
export async function createPorts(core: Core) {
  const recorder = await withTracing(core, createRecorder(core));
  const [actionPorts, bundles, models] = await Promise.all([
    createActionPorts(core),
    createCatalog(core),
    createModels(core),
  ]);
  const context = await createContext(core, actionPorts.webhooks);
  return { ...actionPorts, bundles, context, models, recorder, now: Date.now } satisfies Ports;
}
