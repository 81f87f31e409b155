import pLimit from 'p-limit';
import type { Piscina } from 'piscina';
import { z } from 'zod';
import type { Wording } from '@/lib/domain/wording';
import { builtFile } from '../install';
import type { IsolateJob, IsolateResult } from './isolate';

const THREADS = 2;
const LONGEST_QUEUE = 2000;
/** Time for a thread to start. After it, one that is stuck where the interpreter cannot interrupt it is ended. */
const GRACE_MS = 3000;

const Output = z.union([
  z.strictObject({ wanted: z.array(z.object({ webhook: z.string(), data: z.unknown().optional() })).min(1) }),
  z.strictObject({ thrown: z.string() }),
  z.strictObject({ value: z.unknown().optional() }),
]);

export type WebhookAnswer = { result: unknown } | { error: string };
/** Without a path, the plugin is only loaded and outlined. */
type PluginRequest = {
  path?: string[];
  argument?: object;
  answers?: WebhookAnswer[];
  now: number;
  seed: number;
};
type PluginRun = Exclude<z.infer<typeof Output>, { thrown: string }> | { error: Wording; line?: number };

function thrown(message: string, { memoryMb }: Omit<IsolateJob, 'request'>): Wording {
  // With no memory left even for an error, QuickJS throws null.
  if (/out of memory|^(\w*Error: )?null$/.test(message))
    return { en: `It needed more than its ${memoryMb} MB of memory.`, zh: `它超出了 ${memoryMb} MB 的内存限制。` };
  const shown = message.slice(0, 300);
  return { en: `It threw: ${shown}`, zh: `它抛出了错误：${shown}` };
}

function read(report: IsolateResult, job: Omit<IsolateJob, 'request'>): PluginRun {
  if ('output' in report) {
    const output = Output.parse(JSON.parse(report.output));
    return 'thrown' in output ? { error: thrown(output.thrown, job) } : output;
  }
  if (report.fault === 'error') return { error: thrown(report.message, job), line: report.line };
  if (report.fault === 'size') return { error: { en: 'It returned more than 1 MB.', zh: '它返回的内容超过了 1 MB。' } };
  return {
    error: { en: `It ran for more than its ${job.timeoutMs} ms.`, zh: `它超出了 ${job.timeoutMs} 毫秒的时间限制。` },
  };
}

/** Runs plugins off the event loop. Threads start on first use, and idle ones keep no process alive. */
export function createPluginRunner() {
  let pool: Piscina | undefined;
  // Calls queue here and not in the pool, so that waiting for a thread never counts as a plugin's time.
  const queue = pLimit(THREADS);

  return async (job: Omit<IsolateJob, 'request'>, request: PluginRequest): Promise<PluginRun> => {
    if (queue.pendingCount >= LONGEST_QUEUE)
      return { error: { en: 'Too many plugin calls are waiting.', zh: '等待运行的插件调用过多。' } };
    return queue(async () => {
      const { Piscina } = await import('piscina');
      pool ??= new Piscina({
        filename: builtFile('plugin.js'),
        env: {},
        minThreads: 0,
        maxThreads: THREADS,
        idleTimeout: 600_000,
      });
      const stuck = new AbortController();
      const timer = setTimeout(() => stuck.abort(), job.timeoutMs + GRACE_MS);
      try {
        return read(await pool.run({ ...job, request: JSON.stringify(request) }, { signal: stuck.signal }), job);
      } catch (error) {
        return read(stuck.signal.aborted ? { fault: 'time' } : { fault: 'error', message: String(error) }, job);
      } finally {
        clearTimeout(timer);
      }
    });
  };
}
