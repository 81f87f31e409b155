// Loaded into each process that a test starts. Few live long enough to repay what V8 spends on optimising them.
const v8 = require('node:v8');

if (require('node:worker_threads').isMainThread)
  for (const flag of ['--interrupt-budget=2000000', '--no-wasm-tier-up', '--no-wasm-dynamic-tiering'])
    v8.setFlagsFromString(flag);
