// How well passed-through calls are grouped, and what a turn costs among 10 and among 1,000 groups. Takes a folder of
// CSV or JSON files with a "prompt" column. `--show` prints the prompts that were split or merged.
import fs from 'node:fs';
import path from 'node:path';
import { FILLINGS, pick, valuesFor } from '../test/support/filled-prompts.mjs';
import { seeded } from './support/random.mjs';
import { importSource } from './support/source.mjs';
import { readCsv, timed } from './support/tables.mjs';

function read(file) {
  if (file.endsWith('.json')) return JSON.parse(fs.readFileSync(file, 'utf8')).map(({ prompt }) => prompt);
  const { header, rows } = readCsv(file);
  return rows.map((cells) => cells[header.indexOf('prompt')]);
}

function fill(random, filling, text) {
  const language = /\p{sc=Han}{4}/u.test(text) ? 'zh' : 'en';
  return filling[language](text, valuesFor(random, language));
}

export default async function grouping(parameters) {
  const folder = parameters.find((parameter) => parameter !== '--show');
  if (!folder) throw new Error('Usage: npm run bench -- grouping [--show] <folder>');
  const files = fs.readdirSync(folder).filter((file) => /\.(csv|json)$/.test(file));
  const prompts = [...new Set(files.flatMap((file) => read(path.join(folder, file))))];
  const { patternOf } = await importSource('lib/domain/observed/pattern.ts');
  const { PatternIndex } = await importSource('lib/domain/observed/pattern-index.ts');
  const random = seeded(1);
  const sentences = new Map();
  function groupOf(index, text) {
    const pattern = patternOf(text, '', sentences);
    const known = index.find(pattern);
    if (known === undefined) index.add(index.size, pattern);
    return known ?? index.size - 1;
  }

  function score(filling, callsEach) {
    const calls = prompts
      .flatMap((prompt) => Array.from({ length: callsEach }, () => ({ prompt, order: random() })))
      .sort((a, b) => a.order - b.order);
    const index = new PatternIndex();
    const [groups, members] = [new Map(), new Map()];
    for (const { prompt } of calls) {
      const text = fill(random, filling, prompt);
      const group = groupOf(index, text);
      groups.set(prompt, (groups.get(prompt) ?? new Map()).set(group, text));
      members.set(group, (members.get(group) ?? new Map()).set(prompt, text));
    }
    const [split, merged] = [groups, members].map((sets) => [...sets.values()].filter(({ size }) => size > 1));
    if (parameters.includes('--show')) for (const texts of [...merged, ...split]) console.log([...texts.values()]);
    const whole = `${(100 * (1 - split.length / prompts.length)).toFixed(1)}%`;
    return { prompts: prompts.length, 'one group each': whole, 'groups that merge': merged.length };
  }

  const ways = Object.entries(FILLINGS).flatMap(([way, filling]) =>
    [2, 10].map((calls) => [`${way}, ${calls} calls`, score(filling, calls)]),
  );
  console.table(Object.fromEntries(ways));

  // Each joins two prompts, so all of them share boilerplate. The same ten are called among few and among many.
  const joined = Array.from({ length: 1000 }, (_, at) => `${prompts[at % prompts.length]}\n${pick(random, prompts)}`);
  const filling = FILLINGS['at the start'];
  const busy = joined.filter((_, at) => at % 100 === 0);
  const calls = Array.from({ length: 3000 }, (_, at) => fill(random, filling, busy[at % 10]));
  const [few, many] = [busy, joined].map((texts) => {
    const index = new PatternIndex();
    for (const text of texts) groupOf(index, fill(random, filling, text));
    return () => timed(() => calls.map((text) => groupOf(index, text))).ms;
  });
  const runs = Array.from({ length: 3 }, () => [few(), many()]);
  const [among10, among1000] = [0, 1].map((side) => Math.min(...runs.map((run) => run[side])));
  const cost = (ms) => ({
    'µs a turn': Math.round((1000 * ms) / calls.length),
    ratio: Number((ms / among10).toFixed(2)),
  });
  console.table({ '10 groups': cost(among10), '1,000 groups': cost(among1000) });
}
