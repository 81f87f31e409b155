import { z } from 'zod';
import type { RatioName } from '../ratio/ratio';
import { mean } from '../statistics/averages';
import { signTest } from '../statistics/sign-test';
import type { BundleAnswer } from './answer';
import type { CaseOutcome } from './checks';
import { driftOf } from './drift';
import { MEASURES, type SandboxMeasureName } from './measure-names';
import type { Question } from './question';
import { type Interval, meanInterval, shareChangeInterval, shareInterval } from './uncertainty';

export type Checked = BundleAnswer & { outcome: CaseOutcome };
export type Compared = {
  question: Question;
  candidate: Checked;
  live?: Checked;
  /** The further askings of a question that got worse. */
  again: { candidate: Checked; live?: Checked }[];
};

export const SandboxMeasure = z.object({
  name: z.enum(Object.keys(MEASURES) as SandboxMeasureName[]),
  count: z.int().describe('How many replies it rests on. With none, it was not measured.'),
  candidate: z.number().nullable(),
  live: z.number().nullable(),
  interval: z
    .object({ low: z.number(), high: z.number() })
    .nullable()
    .describe("95%, of the change from live. Without live, of the candidate's value."),
  verdict: z.enum(['better', 'worse', 'unclear']),
});
export type SandboxMeasure = z.infer<typeof SandboxMeasure>;

type Reader = (answer: Checked, question: Question) => number | boolean | undefined;

const beforeGuards =
  (name: RatioName): Reader =>
  ({ measures: { [name]: ratio } }) =>
    ratio?.total ? ratio.countBeforeGuards > 0 : undefined;

const READERS: Record<SandboxMeasureName, Reader> = {
  passed: ({ outcome }, { source }) => (source === 'case' ? outcome === 'passed' : undefined),
  error: ({ failure }) => !!failure,
  drift: ({ reply }, { references }) => driftOf(reply, references),
  unsupported: ({ grade }) => grade?.unsupported,
  quality: ({ grade }) => grade?.quality,
  emoji: beforeGuards('emoji'),
  repeat: beforeGuards('repeat'),
  // Out of all replies: a version that never asks for an action must still be comparable.
  refusedAction: ({ refused }) => refused.length > 0,
  contractFailure: beforeGuards('contractFailure'),
  inputTokens: ({ usage }) => usage?.input,
  outputTokens: ({ usage }) => usage?.output,
  latency: ({ latencyMs }) => latencyMs,
  cost: ({ cost }) => cost && cost * 1000,
};

/** Timing differs by this much between two runs of one bundle. */
const LATENCY_NOISE_MS = 50;

function directionOf(name: SandboxMeasureName, changes: number[], interval: Interval | null) {
  if (MEASURES[name].unit === 'share') {
    const [up, down] = [1, -1].map((sign) => changes.filter((change) => change === sign).length) as [number, number];
    if (signTest({ worse: up, better: down }).regression) return 'up';
    return signTest({ worse: down, better: up }).regression ? 'down' : undefined;
  }
  const noise = name === 'latency' ? LATENCY_NOISE_MS : 0;
  if (interval && interval.low > noise) return 'up';
  if (interval && interval.high < -noise) return 'down';
}

/** Old against new on the same questions. Where live has no value at all, the new version alone. */
export function compareMeasure(name: SandboxMeasureName, results: Compared[]): SandboxMeasure {
  const { unit, higherIsBetter } = MEASURES[name];
  const read = (question: Question, answer?: Checked) => {
    const countsFailures = name === 'passed' || name === 'error';
    const value = answer && (countsFailures || !answer.failure) ? READERS[name](answer, question) : undefined;
    return value === undefined ? undefined : Number(value);
  };
  const values = results.flatMap(({ question, candidate, live }) => {
    const after = read(question, candidate);
    return after === undefined ? [] : [{ after, before: read(question, live) }];
  });
  const pairs = values.flatMap(({ after, before }) => (before === undefined ? [] : [{ after, before }]));
  const afters = (pairs.length ? pairs : values).map(({ after }) => after);
  const figures = {
    name,
    count: afters.length,
    candidate: mean(afters),
    live: mean(pairs.map(({ before }) => before)),
  };
  if (!pairs.length)
    return { ...figures, interval: (unit === 'share' ? shareInterval : meanInterval)(afters), verdict: 'unclear' };

  const changes = pairs.map(({ after, before }) => after - before);
  const interval = (unit === 'share' ? shareChangeInterval : meanInterval)(changes);
  const direction = directionOf(name, changes, interval);
  const verdict = !direction ? 'unclear' : (direction === 'up') === !!higherIsBetter ? 'better' : 'worse';
  return { ...figures, interval, verdict };
}
