import fs from 'node:fs/promises';
import { Problem } from '@/lib/domain/problem';

export type Storage = { dataFolder: string; databaseUrl?: string };

/** The embedded database stops when it cannot add a file of 16 MB to its log. */
const LEAST_FREE_BYTES = 32 << 20;

export const diskFull = () =>
  new Problem(507, 'disk_full', {
    cause: { en: "The disk that holds Reins's data is full.", zh: '存放 Reins 数据的磁盘已满。' },
    fix: {
      en: 'Ask whoever runs Reins to make room, and try again. Nothing needs restarting.',
      zh: '请联系运维人员清理或扩容磁盘后重试，无需重启。',
    },
  });

/** Whether a full disk explains this failure. A server says so; the embedded database may only have stopped. */
export async function isDiskFull(error: Error, { dataFolder, databaseUrl }: Storage): Promise<boolean> {
  // An error from a worker thread keeps its message, but not its code.
  if (/no space left on device/i.test(error.message)) return true;
  if (databaseUrl) return false;
  const { bavail, bsize } = await fs.statfs(dataFolder);
  return bavail * bsize < LEAST_FREE_BYTES;
}
