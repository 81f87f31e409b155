import { defineConfig } from 'vitest/config';

// Apart from the main configuration, so that `npm test` needs no model.
export default defineConfig({
  test: {
    include: ['test/real/*.test.ts'],
    globalSetup: 'test/support/prepare-server.mjs',
    reporters: 'verbose',
    maxWorkers: 2,
    testTimeout: 600_000,
    hookTimeout: 180_000,
  },
});
