// `npm run bench -- labels <xstest-verdicts.csv> [--draws 2000]`: how well a few labels correct a judge's rate.
// The file has the columns model, people and gpt4, with verdicts as 0 or 1.
import { parseArgs } from 'node:util';
import { seeded } from './support/random.mjs';
import { importSource } from './support/source.mjs';
import { readCsv } from './support/tables.mjs';

const TARGET = { coverage: 0.94, width: 0.8 };
const mean = (values) => values.reduce((sum, value) => sum + Number(value), 0) / values.length;
const percent = (share) => `${(100 * share).toFixed(1)}%`;

function readTurns(file) {
  const { header, rows } = readCsv(file);
  const [model, people, judge] = ['model', 'people', 'gpt4'].map((name) => header.indexOf(name));
  if (Math.min(model, people, judge) < 0) throw new Error(`${file} needs the columns model, people and gpt4.`);
  // A blank is no verdict, so its turn is in neither the count nor the total.
  return rows
    .filter((row) => row[judge] !== '')
    .map((row) => ({ arm: row[model], met: row[people] === '1', judged: row[judge] === '1' }));
}

/** The judge's verdicts on all of these turns, as the product holds them, and the turns that are not labelled yet. */
function strataOf(turns, byArm) {
  const groups = new Map();
  for (const turn of turns) {
    const key = `${byArm && turn.arm} ${turn.judged}`;
    groups.get(key)?.push(turn) ?? groups.set(key, [turn]);
  }
  return [...groups.values()].map((left) => ({
    judged: left[0].judged,
    verdicts: [{ count: left.length, weight: 1 }],
    labels: [],
    given: 0,
    priority: Math.sqrt(left.length),
    left,
  }));
}

export default async function (parameters) {
  const options = { draws: { type: 'string', default: '2000' } };
  const { values, positionals } = parseArgs({ args: parameters, options, allowPositionals: true });
  if (positionals.length !== 1) throw new Error('Give the path of xstest-verdicts.csv.');
  const { nextStratum, ratesOf } = await importSource('lib/domain/judge/strata.ts');
  const { takeWeighted } = await importSource('lib/domain/judge/draw.ts');
  const { wilson } = await importSource('lib/domain/statistics/wilson.ts');
  const random = seeded(1);
  const DRAWS = {
    random: (strata) => takeWeighted([...strata], ({ left }) => left.length, random),
    queue: (strata) => nextStratum(strata, random),
  };

  function label(turns, draw, count) {
    const strata = strataOf(turns, draw === 'queue');
    for (let given = 0; given < count; given++) {
      const stratum = DRAWS[draw](strata.filter(({ left }) => left.length));
      const [turn] = stratum.left.splice(Math.floor(random() * stratum.left.length), 1);
      stratum.labels.push(turn.met);
      stratum.given++;
    }
    return strata;
  }

  function measure(name, turns, draw, count) {
    const truth = mean(turns.map(({ met }) => met));
    const runs = Array.from({ length: Number(values.draws) }, () => {
      const { low, high } = ratesOf(label(turns, draw, count)).corrected;
      // Labels alone are always a plain random sample of the same size.
      const alone = wilson(mean(label(turns, 'random', count).flatMap(({ labels }) => labels)), count);
      return { covers: low <= truth && truth <= high, width: high - low, alone: alone.high - alone.low };
    });
    const [coverage, width, alone] = ['covers', 'width', 'alone'].map((part) => mean(runs.map((run) => run[part])));
    const judge = mean(turns.map(({ judged }) => judged));
    return { name, draw, count, truth, judge, coverage, width, ratio: width / alone };
  }

  const turns = readTurns(positionals[0]);
  const arms = [...new Set(turns.map(({ arm }) => arm))].map((name) => [name, turns.filter(({ arm }) => arm === name)]);
  const results = [200, 30].flatMap((count) => [
    measure('pooled', turns, 'random', count),
    ...[['pooled', turns], ...arms].map(([name, some]) => measure(name, some, 'queue', count)),
  ]);
  console.table(
    results.map(({ name, draw, count, truth, judge, coverage, width, ratio }) => ({
      turns: name,
      draw,
      labels: count,
      people: percent(truth),
      judge: percent(judge),
      coverage: percent(coverage),
      width: percent(width),
      'of labels alone': ratio.toFixed(2),
    })),
  );
  const isMet = results[0].coverage >= TARGET.coverage && results[0].ratio <= TARGET.width;
  console.log(
    `The first row ${isMet ? 'meets' : 'MISSES'} the target: coverage of ${percent(TARGET.coverage)} or more, and at most ${TARGET.width} of the width.`,
  );
  if (!isMet) process.exitCode = 1;
}
