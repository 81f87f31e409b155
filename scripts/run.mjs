// Behind each npm script: does its own set-up, so that a fresh clone needs only Node and npm.
import { buildPackage, buildPanel, buildServer, generateClient, install, runTool } from './build.mjs';

const [command] = process.argv.splice(2, 1);
const options = process.argv.slice(2);

/** In this process, so that signals reach the server. */
async function serve(entry, mode) {
  Object.assign(process.env, { NODE_ENV: mode, NEXT_TELEMETRY_DISABLED: '1' });
  if (mode === 'production' && !options.includes('--runtime') && !options.includes('--no-panel')) await buildPanel();
  await import(`../dist/${entry}.js`);
}

const check = (script, ...parameters) => runTool(script, [...parameters, ...options], {}, 'inherit');

/** These read the source, and tests that need the server or the panel build it themselves. */
const checks = {
  test: () => check('vitest/vitest.mjs', 'run'),
  lint: () => check('@biomejs/biome/bin/biome', 'check', '--error-on-warnings'),
  format: () => check('@biomejs/biome/bin/biome', 'check', '--write'),
  // Version 7 is several times faster. The other tools need the API of version 6.
  typecheck: () => check('typescript-native/bin/tsc', '--noEmit'),
  imports: () => ['import-rules', 'check-dependencies'].map((name) => check(`../scripts/${name}.mjs`)),
};

const commands = {
  start: () => serve('start', 'production'),
  demo: () => serve('demo', 'production'),
  dev() {
    process.argv.push('--dev');
    return serve('start', 'development');
  },
  build: () => options.includes('--no-panel') || buildPanel(),
  prepare: buildPackage,
  docs: () => runTool('vitest/vitest.mjs', ['run', 'test/docs.test.ts', '--update', '-t', 'is generated']),
  guards: () => import('../test/without-guards.mjs'),
  extras: () => import('../test/without-extras.mjs'),
  bench: () => import('../bench/index.mjs'),
  faults: () => import('../test/faults/index.mjs'),
  real: () => import('../test/real/index.mjs'),
  python: () => import('../test/python/index.mjs'),
  package: () => import('../test/package.mjs'),
  fixture: () => import('../test/fixtures/make-data.mjs'),
  async reins() {
    if (['start', 'demo'].includes(options[0])) await buildPanel();
    // npm runs a script in the package's folder, but a file's path means the caller's.
    process.chdir(process.env.INIT_CWD ?? '.');
    await import('../dist/reins.js');
  },
  migration: () => import('../dist/migration.js'),
};

install();
await (command in checks ? generateClient() : buildServer());
await { ...checks, ...commands }[command]();
