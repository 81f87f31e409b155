import { createRecorder } from '@/lib/control/ratios/recorder';
import type { Core } from '@/lib/control/services';
import type { Ports } from '@/lib/runtime/ports';

/** The ports that serve customers. */
export async function createPorts(core: Core): Promise<Ports> {
  return { recorder: createRecorder(core), now: Date.now } as Ports;
}
