import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { childrenOf } from '../../../bench/support/processes.mjs';

const MEGABYTES = 512;

function limitFiles(pids, limit) {
  for (const pid of pids.flatMap((parent) => [parent, ...childrenOf(parent)]))
    spawnSync('prlimit', ['--pid', String(pid), `--fsize=${limit}:`]);
}

/**
 * A folder whose disk can be filled: a small tmpfs. Where mounting is not permitted, the processes that write to it
 * get a file-size limit of nothing instead.
 */
export function createDisk() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-disk-'));
  const mounted = spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${MEGABYTES}m`, 'tmpfs', folder]).status === 0;
  const ballast = path.join(folder, 'ballast');
  process.once('exit', () => {
    if (mounted) execFileSync('umount', ['--lazy', folder]);
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  });

  return {
    folder,
    mounted,
    kind: mounted ? `a tmpfs of ${MEGABYTES} MB` : 'a file-size limit, since mounting is not permitted',
    /** Returns the function that makes room again. */
    fill(writers) {
      if (!mounted) {
        limitFiles(writers, 0);
        return () => limitFiles(writers, 'unlimited');
      }
      // It ends with an error, when no block is left.
      spawnSync('dd', ['if=/dev/zero', `of=${ballast}`, 'bs=1M']);
      return () => fs.rmSync(ballast);
    },
  };
}
