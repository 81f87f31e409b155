// `npm run bench -- canary [rollouts] [scenario…]` simulates rollouts through the product's own `decide`.
// `npm run bench -- canary --vectors <file>` checks the statistics against a file of test vectors.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';

/** The domain is TypeScript, so it is bundled on the spot. */
async function load(name) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-canary-'));
  const outfile = path.join(folder, 'bundle.cjs');
  const entryPoints = [path.join(import.meta.dirname, 'canary', name)];
  await build({ entryPoints, outfile, bundle: true, platform: 'node', format: 'cjs' });
  return (await import(pathToFileURL(outfile)).finally(() => fs.rmSync(folder, { recursive: true }))).default;
}

export default async function canary([first = '1000', ...rest]) {
  if (first !== '--vectors') return console.table((await load('simulate.mjs')).simulate(Number(first), rest));
  const rows = (await load('vectors.mjs')).checkVectors(JSON.parse(fs.readFileSync(rest[0], 'utf8')));
  console.table(rows);
  if (rows.some(({ result }) => result !== 'matches')) process.exitCode = 1;
}
