import { LRUCache } from 'lru-cache';
import type { Task } from '@/lib/serving/platform/background';
import type { Platform } from '@/lib/serving/platform/services';

/** Runs a task on a worker, and keeps its last `max` answers. The key must hold all that an answer depends on. */
export function cachedTask<Input, Output extends object | boolean>(task: Task<Input, Output>, max: number) {
  const cache = () =>
    new LRUCache<string, Output, { platform: Platform; input: Input }>({
      max,
      ignoreFetchAbort: true,
      fetchMethod: (_key, _stale, { context }) => context.platform.offload(task, context.input),
    });
  return (platform: Platform, input: Input, key = JSON.stringify(input)) =>
    platform.instances.of(cache).forceFetch(key, { context: { platform, input } });
}
