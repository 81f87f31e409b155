// For each limit that refuses a request: how long that takes, and the server's peak memory meanwhile.
import fs from 'node:fs';
import { PAST, STATED, startCapped } from '../test/support/limits.mjs';
import { megabytes, peakMegabytes } from './support/processes.mjs';

export default async function limits() {
  const install = await startCapped();
  const { pid } = install.reins;
  const rows = {};
  try {
    // So that no row pays for starting the thread that imports.
    await PAST['Corpus: Columns'](100)(install);
    for (const { what, figure } of STATED.filter(({ what }) => what in PAST)) {
      const send = await PAST[what](figure, install);
      // Linux then counts the peak afresh.
      fs.writeFileSync(`/proc/${pid}/clear_refs`, '5');
      const [before, start] = [megabytes(pid), performance.now()];
      const { status } = await send(install);
      const [ms, peak] = [performance.now() - start, peakMegabytes(pid)];
      rows[what.slice(0, 60)] = {
        limit: figure,
        status,
        ms: Math.round(ms),
        'peak MB': Math.round(peak),
        'added MB': Math.max(0, Math.round(peak - before)),
      };
    }
  } finally {
    await install.stop();
  }
  console.table(rows);
}
