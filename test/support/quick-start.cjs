// Loaded into a server that one test file starts for itself. Few live long enough to repay V8's optimising.
const v8 = require('node:v8');

if (require('node:worker_threads').isMainThread)
  for (const flag of ['--interrupt-budget=2000000', '--no-wasm-tier-up', '--no-wasm-dynamic-tiering'])
    v8.setFlagsFromString(flag);
