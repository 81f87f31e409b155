import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { ROOT } from './root.mjs';

/** The dependencies that are loaded from disk, since they read files of their own or start threads from them. */
export const UNBUNDLED = [
  '@electric-sql/pglite',
  'json-schema-to-typescript',
  'next',
  'next-auth',
  'piscina',
  'quickjs-emscripten',
  'react',
  'react-dom',
];

export const readJson = (...parts) => JSON.parse(fs.readFileSync(path.join(...parts), 'utf8'));

/** Works on the lockfile alone. It overrides the options that an outer `npm pack` or `npm install` hands down. */
function npm(folder, command) {
  const options = ['--package-lock-only', '--offline', '--ignore-scripts', '--no-audit', '--no-dry-run', '--no-global'];
  return execFileSync('npm', [...command, ...options, '--prefix', '.', '--loglevel=error'], {
    cwd: folder,
    shell: process.platform === 'win32',
    maxBuffer: Number.POSITIVE_INFINITY,
  });
}

/** Makes `folder` a project that has only the dependencies `names`, at the versions of our lockfile. */
export function writeProject(folder, names) {
  const { name, version, description, license, dependencies } = readJson(ROOT, 'package.json');
  const kept = Object.fromEntries(names.map((library) => [library, dependencies[library]]));
  const manifest = { name, version, description, license, dependencies: kept };
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(path.join(folder, 'package.json'), JSON.stringify(manifest));
  fs.copyFileSync(path.join(ROOT, 'package-lock.json'), path.join(folder, 'package-lock.json'));
  npm(folder, ['prune']);
}

/**
 * What ships, as a CycloneDX document and as folders such as `node_modules/zod`.
 * `npm sbom --omit=dev` would leave out each library that a dev dependency uses too, such as zod and React.
 */
export function listShipped() {
  const { name, dependencies } = readJson(ROOT, 'package.json');
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-sbom-'));
  // npm names the SBOM's subject after its folder.
  const project = path.join(scratch, name);
  try {
    writeProject(project, Object.keys(dependencies));
    return {
      sbom: npm(project, ['sbom', '--sbom-format=cyclonedx', '--sbom-type=application']),
      folders: Object.keys(readJson(project, 'package-lock.json').packages).filter(Boolean),
    };
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
}
