// Installs and builds what is missing or stale. It runs before anything is installed, so it imports only Node.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { buildSdk, buildSdkTypes } from './build-sdk.mjs';
import { listShipped, UNBUNDLED } from './dependencies.mjs';
import { ENTRIES } from './entries.mjs';
import { writeLicences } from './licences.mjs';
import { ROOT } from './root.mjs';

export { ROOT };

const inRoot = (...parts) => path.join(ROOT, ...parts);
const read = (file) => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined);

/** Set-up talks on stderr, so that stdout holds only a command's own result. */
const ASIDE = ['inherit', process.stderr, 'inherit'];

function run(command, parameters, env = {}, stdio = ASIDE) {
  const shell = process.platform === 'win32' && command === 'npm';
  const { status } = spawnSync(command, parameters, {
    cwd: ROOT,
    stdio,
    env: { ...process.env, ...env },
    shell,
  });
  if (status !== 0) process.exit(status ?? 1);
}

export const runTool = (script, parameters, env, stdio) =>
  run(process.execPath, [inRoot('node_modules', script), ...parameters], env, stdio);

function digest(sources) {
  const hash = createHash('sha256').update(read(inRoot('package-lock.json')));
  for (const source of sources.map((name) => inRoot(name)).filter(fs.existsSync)) {
    const files = fs.statSync(source).isFile()
      ? [source]
      : fs.readdirSync(source, { recursive: true }).map((name) => path.join(source, name));
    for (const file of files.sort()) {
      if (!file.endsWith('.test.ts') && fs.statSync(file).isFile())
        hash.update(path.relative(ROOT, file)).update(fs.readFileSync(file));
    }
  }
  return hash.digest('hex');
}

/** Runs `make` unless `output` was made from exactly these sources. */
async function whenStale(output, sources, make) {
  const stamp = inRoot(output, '.sources');
  const current = digest(sources);
  if (read(stamp) === current) return;
  fs.rmSync(stamp, { force: true });
  await make();
  fs.writeFileSync(stamp, current);
}

export function install() {
  const wanted = JSON.parse(read(inRoot('package-lock.json'))).packages;
  const present = JSON.parse(read(inRoot('node_modules/.package-lock.json')) ?? '{}').packages ?? {};
  const isMissing = ([name, { version, optional }]) => name && !optional && present[name]?.version !== version;
  if (!Object.entries(wanted).some(isMissing)) return;
  console.error('Installing packages…');
  run('npm', ['ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error']);
}

/** Libraries are bundled, since opening thousands of files slows each start. */
export async function bundleServer(outdir, plugins = []) {
  const { build } = await import('esbuild');
  fs.rmSync(outdir, { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: ENTRIES.map((name) => `lib/bin/${name}.ts`),
    outdir,
    bundle: true,
    splitting: true,
    external: [...UNBUNDLED, 'pg-native', '@prisma/schema-engine-wasm'],
    // Libraries written as CommonJS require Node's own modules.
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
    mainFields: ['module', 'main'],
    format: 'esm',
    platform: 'node',
    target: 'node20',
    plugins,
  });
}

export async function generateClient() {
  // Generating needs no schema engine, and naming any program stops Prisma from downloading one.
  const offline = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' };
  await whenStale('lib/adapters/database/generated', ['prisma/schema'], () =>
    runTool('prisma/build/index.js', ['generate', '--no-hints'], offline),
  );
}

export async function buildServer() {
  await generateClient();
  await whenStale('dist', ['lib', 'scripts'], () =>
    bundleServer(inRoot('dist')).then(() => buildSdk(inRoot('dist/client'))),
  );
}

export const buildPanel = () =>
  whenStale('.next', ['app', 'components', 'lib/domain', 'lib/client', 'next.config.mjs'], () =>
    runTool('next/dist/bin/next', ['build'], { NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' }),
  );

/** What only an installed package needs. */
export async function buildPackage() {
  await buildPanel();
  await buildSdkTypes(inRoot('dist/client'));
  const { sbom, folders } = listShipped();
  fs.writeFileSync(inRoot('dist/sbom.cdx.json'), sbom);
  // Binaries for other platforms are locked, but not installed.
  const installed = folders.filter((folder) => fs.existsSync(inRoot(folder)));
  writeLicences(inRoot('dist'), installed);
  run(process.execPath, ['dist/reins.js', 'schema', '--out', 'dist/prompt.schema.json']);
}
