import { createActionPorts } from '@/lib/control/actions/ports';
import { createModels } from '@/lib/control/providers/models';
import { createRecorder } from '@/lib/control/ratios/recorder';
import type { Core } from '@/lib/control/services';
import { createCatalog } from '@/lib/control/serving/catalog';
import type { Ports } from '@/lib/runtime/ports';

/** The ports that serve customers. */
export async function createPorts(core: Core): Promise<Ports> {
  const recorder = createRecorder(core);
  const [actionPorts, bundles, models] = await Promise.all([
    createActionPorts(core),
    createCatalog(core),
    createModels(core),
  ]);
  return { ...actionPorts, bundles, models, recorder, now: Date.now };
}
