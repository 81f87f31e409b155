import type { Wording } from '@/lib/domain/wording';
import { warn, withProgress } from '../terminal';

type Summary = { file: string; rows: number; notes: string[] };

/** Runs a backup or a restore under a progress bar, and prints its notes. */
export async function maintain<Result extends Summary>(
  label: Wording,
  work: (functions: typeof import('./backup'), onProgress: (share: number) => void) => Promise<Result>,
) {
  // Through `exit`, whose hooks remove a file that is half written.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(130));
  const functions = await import('./backup');
  const summary = await withProgress(label, (report) =>
    work(functions, (share) => report(Math.round(share * 100), 100)),
  );
  for (const note of summary.notes) warn(note, 'yellow');
  return summary;
}
