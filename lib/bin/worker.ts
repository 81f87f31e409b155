import { BroadcastChannel } from 'node:worker_threads';
import { workerData } from 'piscina';
import { connectDatabase } from '@/lib/adapters/database/client';
import { tasks } from '@/lib/control/registry';
import { Problem } from '@/lib/domain/problem';
import type { TaskResult } from '@/lib/serving/platform/workers';

const db = connectDatabase(workerData.databaseUrl);
new BroadcastChannel(workerData.channel).onmessage = db.destroyConnections;

export default async function runTask({ name, input }: { name: string; input: unknown }): Promise<TaskResult> {
  const task = tasks.find((candidate) => candidate.name === name);
  if (!task) throw new Error(`The task ${name} is not exported from its feature's index.`);
  try {
    return { output: await task.run(input, db) };
  } catch (error) {
    if (error instanceof Problem) return { problem: [error.status, error.code, error.details] };
    throw error;
  }
}
