import { defineConfig } from 'vitest/config';

const patient = { testTimeout: 120_000, hookTimeout: 180_000, expect: { poll: { timeout: 20_000, interval: 100 } } };

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  test: {
    maxWorkers: 3,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{lib,components}/**/*.test.ts', 'test/docs.test.ts'],
          isolate: false,
          testTimeout: 60_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'http',
          include: ['test/http/**/*.test.ts'],
          globalSetup: 'test/support/prepare-server.mjs',
          ...patient,
        },
      },
      {
        extends: true,
        test: {
          name: 'browser',
          include: ['test/browser/**/*.test.ts'],
          globalSetup: ['test/support/prepare-server.mjs', 'test/support/prepare-panel.mjs'],
          ...patient,
        },
      },
    ],
  },
});
