// Takes the place of a thread's real work, where reaching a limit with that would cost gigabytes or many seconds.
import { getHeapStatistics } from 'node:v8';

export default function run({ name }) {
  if (name === 'heap') return { output: getHeapStatistics().heap_size_limit };
  // An Error would lose its code on the way out of the thread.
  if (name === 'exhaust') return Promise.reject({ code: 'ERR_WORKER_OUT_OF_MEMORY' });
  return { output: '{"value":"done"}' };
}
