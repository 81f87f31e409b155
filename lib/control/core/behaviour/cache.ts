import { LRUCache } from 'lru-cache';
import { MINUTE_MS } from '@/lib/domain/time';
import type { Task } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';

/** Findings quote customers, so they are never stored, and are held only for a while and until the next erasure. */
function createCache({ erasures }: Platform) {
  const cache = new LRUCache<string, Promise<unknown>>({ max: 100, ttl: 10 * MINUTE_MS, ttlAutopurge: true });
  erasures.on('change', () => cache.clear());
  return cache;
}

/** Runs a comparison on a worker, once for each `key`, which must change when what it compares expires. */
export function compareOnce<Input, Output>(
  platform: Platform,
  task: Task<Input, Output>,
  input: Input,
  key: unknown[],
) {
  const cache = platform.instances.of(createCache, platform);
  const name = JSON.stringify([task.name, ...key]);
  const cached = cache.get(name) as Promise<Output> | undefined;
  if (cached) return cached;
  const running = platform.offload(task, input);
  cache.set(name, running);
  running.catch(() => cache.delete(name));
  return running;
}
