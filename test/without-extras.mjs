// Takes each extra out of a copy of the source, as a person would, and expects the rest to compile.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { EXTRAS, filesOfExtra, WIRING } from '../scripts/extras.mjs';
import { ROOT } from '../scripts/root.mjs';

function copyWithout(extra, folder) {
  const files = ['app', 'components', 'lib']
    .flatMap((top) => fs.readdirSync(path.join(ROOT, top), { recursive: true }).map((name) => `${top}/${name}`))
    .filter((file) => fs.statSync(path.join(ROOT, file)).isFile());
  const kept = files.filter((file) => !file.match(filesOfExtra(extra)));
  for (const file of [...kept, 'package.json', 'tsconfig.json']) {
    const lines = fs.readFileSync(path.join(ROOT, file), 'utf8').split('\n');
    const isWiring = (line) => file.match(WIRING) && line.includes(extra);
    fs.mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    fs.writeFileSync(path.join(folder, file), lines.filter((line) => !isWiring(line)).join('\n'));
  }
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'));
  fs.writeFileSync(path.join(folder, 'next-env.d.ts'), '/// <reference types="next" />\n');
  return files.length - kept.length;
}

const chosen = process.argv.slice(2);
for (const extra of chosen.length ? chosen : EXTRAS) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'reins-without-'));
  const removed = copyWithout(extra, folder);
  const compiler = path.join(ROOT, 'node_modules/typescript-native/bin/tsc');
  const { status } = spawnSync(process.execPath, [compiler, '--incremental', 'false'], {
    cwd: folder,
    stdio: 'inherit',
  });
  fs.rmSync(folder, { recursive: true });
  console.log(`Without ${extra} (${removed} files), the rest ${status === 0 ? 'compiles' : 'DOES NOT compile'}.`);
  if (status !== 0 || !removed) process.exitCode = 1;
}
