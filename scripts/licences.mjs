import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './root.mjs';

function licenceOf(folder) {
  const read = (file) => fs.readFileSync(path.join(folder, file), 'utf8');
  const { name, version, license } = JSON.parse(read('package.json'));
  const texts = fs
    .readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice)/i.test(entry.name));
  return [`${name} ${version} (${license})`, ...texts.map((entry) => read(entry.name))].join('\n\n');
}

/** A bundled library's licence asks to travel with it. `packages` are folders such as `node_modules/zod`. */
export function writeLicences(outdir, packages) {
  const licences = [...packages].sort().map((folder) => licenceOf(path.join(ROOT, folder)));
  fs.writeFileSync(path.join(outdir, 'THIRD-PARTY-LICENSES.txt'), licences.join('\n\n---\n\n'));
}
