import { BroadcastChannel } from 'node:worker_threads';
import type { Piscina } from 'piscina';
import { builtFile } from '@/lib/adapters/install';
import { Problem } from '@/lib/domain/problem';
import type { Platform } from './services';

/** A thread can only pass plain data, so a Problem travels as its parts. */
export type TaskResult = { output: unknown } | { problem: ConstructorParameters<typeof Problem> };

/** A thread takes a second to start and 100 MB to keep. Editors are waiting for it, but a runtime replica rarely is. */
const IDLE_MS = { editing: 10 * 60_000, serving: 5000 };

const CHANNEL = 'sever';
const HEAP_MEGABYTES = 2048;

function explainExhaustion(error: NodeJS.ErrnoException): never {
  if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
  throw new Problem(413, 'too_large', {
    cause: {
      en: `This needs more memory than one task may use, which is at most ${HEAP_MEGABYTES} MB.`,
      zh: `所需内存超过了单个任务的上限（最多 ${HEAP_MEGABYTES} MB）。`,
    },
    fix: { en: 'Split the file or the corpus into smaller ones.', zh: '请把文件或语料拆小一些。' },
  });
}

async function createPool(databaseUrl: string, use: keyof typeof IDLE_MS) {
  const { Piscina } = await import('piscina');
  return new Piscina({
    filename: builtFile('worker.js'),
    workerData: { databaseUrl, channel: CHANNEL },
    minThreads: 0,
    maxThreads: 3,
    idleTimeout: IDLE_MS[use],
    // A thread's database connections need its event loop between tasks too.
    atomics: 'disabled',
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MEGABYTES },
  });
}

export function createWorkers(databaseUrl: string, use: keyof typeof IDLE_MS) {
  const channel = new BroadcastChannel(CHANNEL).unref();
  let pool: Promise<Piscina> | undefined;
  const offload: Platform['offload'] = async ({ name }, input) => {
    pool ??= createPool(databaseUrl, use);
    const outcome: TaskResult = await (await pool).run({ name, input }).catch(explainExhaustion);
    if ('problem' in outcome) throw new Problem(...outcome.problem);
    return outcome.output as never;
  };
  return {
    offload,
    /** Fails the threads' queries too, which would otherwise outwait an outage. */
    sever: () => channel.postMessage(null),
    stop: async () => (await pool)?.destroy(),
  };
}
