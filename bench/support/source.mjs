import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { ROOT } from '../../scripts/build.mjs';

/** Imports a TypeScript file of the product, such as `lib/domain/detectors/index.ts`. */
export async function importSource(file) {
  const outfile = path.join(ROOT, 'dist/bench', file.replace(/\.ts$/, '.js'));
  const options = { bundle: true, format: 'esm', platform: 'node', packages: 'external' };
  await build({ entryPoints: [path.join(ROOT, file)], outfile, ...options });
  return import(pathToFileURL(outfile).href);
}
