// `npm run bench -- canary [rollouts] [scenario…]` simulates rollouts through the product's own `decide`.
// `npm run bench -- canary --vectors <file>` checks the statistics against a file of test vectors.
import fs from 'node:fs';
import { importSource } from './support/source.mjs';

const load = (name) => importSource(`bench/canary/${name}`);

export default async function canary([first = '1000', ...rest]) {
  if (first !== '--vectors') return console.table((await load('simulate.mjs')).simulate(Number(first), rest));
  const rows = (await load('vectors.mjs')).checkVectors(JSON.parse(fs.readFileSync(rest[0], 'utf8')));
  console.table(rows);
  if (rows.some(({ result }) => result !== 'matches')) process.exitCode = 1;
}
