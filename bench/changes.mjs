// How often "What changed" finds something in sides that are alike, how often it finds a planted line, what it finds
// between real models, and how long it takes. `--show` prints the runs that went wrong.
import { parseArgs } from 'node:util';
import { draw, pick, readSets } from './changes/data.mjs';
import { planter } from './changes/lines.mjs';
import { seeded } from './support/random.mjs';
import { importSource } from './support/source.mjs';
import { timed } from './support/tables.mjs';

const USAGE = 'Usage: npm run bench -- changes <data folder> [--runs 1000] [--only false,power,models,speed] [--show]';

const asPairs = (pairs) =>
  pairs.map(([live, candidate]) => ({ question: live.question, live: live.reply, candidate: candidate.reply }));

export default async function changes(parameters) {
  const options = { runs: { type: 'string', default: '1000' }, only: { type: 'string' }, show: { type: 'boolean' } };
  const { values, positionals } = parseArgs({ args: parameters, options, allowPositionals: true });
  if (!positionals[0]) throw new Error(USAGE);
  const { rows, models, sets, pools } = readSets(positionals[0]);
  const { findChangesInPairs, findChangesBetween, describeFinding } = await importSource(
    'lib/domain/behaviour/index.ts',
  );
  const tests = {
    paired: (pairs) => findChangesInPairs(asPairs(pairs)),
    unpaired: (pairs) => findChangesBetween(...[0, 1].map((side) => pairs.map((pair) => pair[side]))),
  };
  const beyondFigures = (findings) => findings.filter(({ kind }) => kind !== 'figure');

  /** The share of runs in which `trial` holds. The other outcome than `wanted` is what `--show` prints. */
  function rate(runs, wanted, trial) {
    let count = 0;
    for (let run = 0; run < runs; run++) {
      const { holds, findings, about = '' } = trial(seeded(run + 1));
      if (holds) count++;
      if (values.show && holds !== wanted)
        console.log(run, about, '→', findings.map((one) => describeFinding(one).en).join(' | '));
    }
    return `${((100 * count) / runs).toFixed(1)}%`;
  }
  const anyFinding = (findings) => ({ holds: beyondFigures(findings).length > 0, findings });
  const byTest = (suffix, measure) =>
    Object.fromEntries(Object.entries(tests).map(([name, test]) => [`${name}, ${suffix}`, measure(test)]));

  function falseFindings(runs) {
    console.log(`Sides that are alike: runs with any finding but figures, of ${runs}`);
    const alike = (set, count) =>
      byTest(count, (test) => rate(runs, false, (random) => anyFinding(test(set.pairs(random, count)))));
    console.table(Object.fromEntries(sets.map((set) => [set.name, { ...alike(set, 100), ...alike(set, 450) }])));
    const dialogues = (name, liveCount, candidateCount) => (random) => {
      const drawn = draw(random, new Set(pools[name].map(({ customer }) => customer)), liveCount + candidateCount);
      const sides = [drawn.slice(0, liveCount), drawn.slice(liveCount)].map((some) => new Set(some));
      return anyFinding(
        findChangesBetween(...sides.map((some) => pools[name].filter(({ customer }) => some.has(customer)))),
      );
    };
    const arms = [
      ['CrossWOZ', 50, 50],
      ['CrossWOZ', 235, 5],
      ['Taskmaster', 200, 200],
      ['Taskmaster', 380, 20],
    ];
    console.log('The same for customers, each with a whole dialogue');
    console.table(
      Object.fromEntries(
        arms.map((arm) => [
          `${arm[0]}, ${arm[1]} against ${arm[2]}`,
          { unpaired: rate(runs, false, dialogues(...arm)) },
        ]),
      ),
    );
  }

  function power(runs) {
    const planted = (set, count, share, isCopy) => (test) =>
      rate(runs, true, (random) => {
        const { phrase, place, plant } = planter(random, set.language);
        const pairs = set.pairs(random, count).map(([live, other], at) => {
          const candidate = isCopy ? live : other;
          return [live, at < Math.floor(share * count) ? { ...candidate, reply: plant(candidate.reply) } : candidate];
        });
        const findings = test(pairs);
        return { holds: findings[0]?.text === phrase, findings, about: `${phrase} (${place})` };
      });
    for (const isCopy of [true, false]) {
      console.log(
        `A line planted in ${isCopy ? "a copy of live's" : 'other'} replies: first, and exactly whole, of ${runs} runs`,
      );
      const row = (set) => ({
        ...byTest('15% of 100', planted(set, 100, 0.15, isCopy)),
        ...byTest('5% of 450', planted(set, 450, 0.05, isCopy)),
      });
      console.table(Object.fromEntries(sets.map((set) => [set.name, row(set)])));
    }
  }

  function betweenModels() {
    for (const [at, live] of models.entries()) {
      for (const candidate of models.slice(at + 1)) {
        const pairs = rows.map((row) =>
          [live, candidate].map((model) => ({ question: row.question, reply: row[model] })),
        );
        for (const [name, test] of Object.entries(tests)) {
          console.log(`\n${live} → ${candidate}, ${name}`);
          for (const finding of test(pairs)) console.log(`  ${describeFinding(finding).en}`);
        }
      }
    }
  }

  function speed() {
    const random = seeded(1);
    function row(pool, count, characters) {
      const sample = () => {
        let { question, reply } = pick(random, pool);
        while (reply.length < characters) reply += `\n${pick(random, pool).reply}`;
        return { question, reply };
      };
      const pairs = Array.from({ length: count }, () => [sample(), sample()]);
      return byTest('ms', (test) => Math.round(timed(() => test(pairs)).ms));
    }
    const sizes = [
      [1000, 0],
      [1000, 1000],
      [6000, 0],
    ];
    const label = (name, count, characters) =>
      `${name}, ${count} pairs${characters ? `, joined to ${characters} characters` : ''}`;
    console.table(
      Object.fromEntries(
        Object.entries(pools).flatMap(([name, pool]) =>
          sizes.map((size) => [label(name, ...size), row(pool, ...size)]),
        ),
      ),
    );
  }

  const runs = Number(values.runs);
  const parts = {
    false: () => falseFindings(runs),
    power: () => power(Math.ceil(runs / 5)),
    models: betweenModels,
    speed,
  };
  for (const name of values.only?.split(',') ?? Object.keys(parts)) parts[name]();
}
