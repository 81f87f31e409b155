import { decide } from '@/lib/domain/release/decide';
import { abTable } from '@/lib/domain/statistics/ab-table';
import { differenceInDifferences } from '@/lib/domain/statistics/difference-in-differences';
import { Evidence } from '@/lib/domain/statistics/evidence';
import { signTest } from '@/lib/domain/statistics/sign-test';

/** Times are in minutes here. `decide` only compares them. */
function decideVector({ step, minutesAtStep, minutesTotal, metrics, blocks }, defaults) {
  const evidence = new Evidence(metrics ?? defaults.metrics);
  for (const { share, n1, n0, events, times = 1 } of blocks) {
    for (let count = 0; count < times; count++) {
      evidence.addDraws(share, n1, n0);
      for (const [name, [x1, x0]] of Object.entries(events)) evidence.addOutcomes(name, { n1, n0, x1, x0 });
    }
  }
  const steps = defaults.steps.map(({ share, ...rest }) => ({ percent: share * 100, ...rest }));
  const plan = { kind: 'standard', steps, every: defaults.minStepMinutes, deadline: defaults.deadlineMinutes };
  const canary = { plan, percent: steps[step].percent, startedAt: 0, stepSince: minutesTotal - minutesAtStep };
  return {
    logHarm: Object.fromEntries(evidence.metrics.map(({ name, evidence }) => [name, evidence.logHarm])),
    logRollback: evidence.harm.log,
    logSafe: Object.fromEntries(
      evidence.metrics
        .filter(({ margin }) => margin)
        .map(({ name, margin, evidence }) => [name, evidence.logSafe(margin * steps[step].widen)]),
    ),
    logSrm: evidence.logMismatch,
    decision: decide(canary, evidence, minutesTotal).do,
  };
}

const FUNCTIONS = {
  decide: decideVector,
  abTable: ({ blocks }) => abTable(blocks.map(([n1, n0, x1, x0]) => ({ n1, n0, x1, x0 }))),
  did: differenceInDifferences,
  signTest,
};

function differences(got, expected, tolerance, path = 'result') {
  if (expected && typeof expected === 'object')
    return Object.entries(expected).flatMap(([key, value]) =>
      differences(got?.[key], value, tolerance, `${path}.${key}`),
    );
  const numbers = typeof expected === 'number' && typeof got === 'number';
  const same = numbers ? Math.abs(got - expected) <= tolerance * Math.max(1, Math.abs(expected)) : got === expected;
  return same ? [] : [`${path} is ${got}, not ${expected}`];
}

export const checkVectors = ({ vectors, defaults, tolerance }) =>
  vectors.map(({ name, fn, input, expected }) => ({
    vector: name,
    result: differences(FUNCTIONS[fn](input, defaults), expected, tolerance).join('; ') || 'matches',
  }));
