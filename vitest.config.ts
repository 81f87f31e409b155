import fs from 'node:fs';
import { defineConfig } from 'vitest/config';

const MEMORY = '/dev/shm';

/** A container's is often 64 MB. */
function hasRoomInMemory() {
  if (!fs.existsSync(MEMORY)) return false;
  const { bavail, bsize } = fs.statfsSync(MEMORY);
  return bavail * bsize > 4 * 2 ** 30;
}

const resolve = { alias: { '@': import.meta.dirname } };
const patient = {
  testTimeout: 120_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 20_000, interval: 100 } },
  // Every install copies a database and flushes each commit.
  env: !process.env.TMPDIR && hasRoomInMemory() ? { TMPDIR: MEMORY } : {},
};

export default defineConfig({
  test: {
    // More than two cores can run, since some files wait on timers.
    // A project that inherited it would ignore --maxWorkers.
    maxWorkers: 4,
    projects: [
      {
        resolve,
        test: {
          name: 'unit',
          include: ['{lib,components}/**/*.test.ts', 'test/*.test.ts'],
          isolate: false,
          testTimeout: 60_000,
        },
      },
      {
        resolve,
        test: {
          name: 'http',
          include: ['test/http/**/*.test.ts'],
          globalSetup: ['test/support/prepare-server.mjs', 'test/support/prepare-reuse.mjs'],
          isolate: false,
          ...patient,
        },
      },
      {
        resolve,
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          globalSetup: ['test/support/prepare-server.mjs', 'test/support/prepare-panel.mjs'],
          isolate: false,
          ...patient,
        },
      },
    ],
  },
});
