import { z } from 'zod';
import { isKept } from '../ratio/ratio';
import type { KnownRatio } from '../ratio-definitions/catalog';
import type { Worse } from '../ratio-definitions/definition';
import { mean } from '../statistics/averages';
import { signTest } from '../statistics/sign-test';
import type { BundleAnswer } from './answer';
import type { CaseOutcome } from './checks';
import { driftOf } from './drift';
import { aboutMeasure, MEASURES } from './measure-names';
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
  name: z.string().describe("A built-in measure's name, or the id of a ratio of your own"),
  label: z.object({ en: z.string(), zh: z.string() }).optional().describe("An own ratio's name when the run ended"),
  count: z.int().describe('How many replies it rests on. With none, it was not measured.'),
  candidate: z.number().nullable(),
  live: z.number().nullable(),
  interval: z
    .object({ low: z.number(), high: z.number() })
    .nullable()
    .describe("95%, of the change from live. Without live, of the candidate's value."),
  verdict: z.enum(['better', 'worse', 'different', 'unclear']),
});
export type SandboxMeasure = z.infer<typeof SandboxMeasure>;

/** `other` is the other side's answer to the same question. */
type Reader = (answer: Checked, question: Question, other?: Checked) => number | boolean | undefined;

/** A share counts as changed at a one-sided p of `level` or less. */
type Comparison = Pick<SandboxMeasure, 'name' | 'label'> & { read: Reader; worse: Worse; level: number };

const LEVEL = 0.05;

const by = (name: keyof typeof MEASURES, read: Reader): Comparison => ({
  name,
  read,
  worse: MEASURES[name].higherIsBetter ? 'down' : 'up',
  level: LEVEL,
});

const OF_ANSWERS = [
  by('passed', ({ outcome }, { source }) => (source === 'case' ? outcome === 'passed' : undefined)),
  by('error', ({ failure }) => !!failure),
  by('drift', ({ reply }, { references }) => driftOf(reply, references)),
  by('unsupported', ({ grade }) => grade?.unsupported),
  by('quality', ({ grade }) => grade?.quality),
];

const OF_CALLS = [
  by('inputTokens', ({ usage }) => usage?.input),
  by('outputTokens', ({ usage }) => usage?.output),
  by('latency', ({ latencyMs }) => latencyMs),
  by('cost', ({ cost }) => cost && cost * 1000),
];

const readerOf =
  ({ key, kind, worse }: KnownRatio): Reader =>
  ({ measures: { [key]: ratio }, refused }, _, other) => {
    // Out of all replies: a version that never asks for an action must still be comparable.
    if (key === 'refusedAction') return refused.length > 0;
    // An answer that an earlier version stored has lost what the model wrote, so neither side is read before guards.
    const isLost = kind !== 'builtIn' && !!other && !other.failure && other.replyBeforeGuards === undefined;
    if (!ratio?.total) return undefined;
    if (isLost) return ratio.count > 0;
    return worse === 'down' ? isKept(ratio) : ratio.countBeforeGuards > 0;
  };

/** In the order in which a report shows them. Many own ratios share the false warnings of the few built-in ones. */
function comparisonsOf(ratios: KnownRatio[]): Comparison[] {
  const builtIn = ratios.filter(({ id, kind, canary }) => kind === 'builtIn' && canary && id !== 'error');
  // An app reports nothing on a sandbox's replies.
  const own = ratios.filter(({ kind }) => kind === 'words' || kind === 'when' || kind === 'judge');
  const level = LEVEL * Math.min(1, builtIn.length / own.length);
  const of = (ratio: KnownRatio) => ({ name: ratio.id, read: readerOf(ratio), worse: ratio.worse, level: LEVEL });
  return [
    ...OF_ANSWERS,
    ...builtIn.map(of),
    ...OF_CALLS,
    ...own.map((ratio) => ({ ...of(ratio), label: ratio.name, level })),
  ];
}

/** Timing differs by this much between two runs of one bundle. */
const LATENCY_NOISE_MS = 50;

function directionOf(comparison: Comparison, changes: number[], interval: Interval | null) {
  if (aboutMeasure(comparison).unit === 'share') {
    const [up, down] = [1, -1].map((sign) => changes.filter((change) => change === sign).length) as [number, number];
    if (signTest({ worse: up, better: down }).pWorse <= comparison.level) return 'up';
    return signTest({ worse: down, better: up }).pWorse <= comparison.level ? 'down' : undefined;
  }
  const noise = comparison.name === 'latency' ? LATENCY_NOISE_MS : 0;
  if (interval && interval.low > noise) return 'up';
  if (interval && interval.high < -noise) return 'down';
}

/** Old against new on the same questions. Where live has no value at all, the new version alone. */
function compareMeasure(comparison: Comparison, results: Compared[]): SandboxMeasure {
  const { name, label, worse } = comparison;
  const { unit } = aboutMeasure(comparison);
  const read = (question: Question, answer?: Checked, other?: Checked) => {
    const countsFailures = name === 'passed' || name === 'error';
    const value = answer && (countsFailures || !answer.failure) ? comparison.read(answer, question, other) : undefined;
    return value === undefined ? undefined : Number(value);
  };
  const values = results.flatMap(({ question, candidate, live }) => {
    const after = read(question, candidate, live);
    return after === undefined ? [] : [{ after, before: read(question, live, candidate) }];
  });
  const pairs = values.flatMap(({ after, before }) => (before === undefined ? [] : [{ after, before }]));
  const afters = (pairs.length ? pairs : values).map(({ after }) => after);
  const figures = {
    name,
    ...(label && { label }),
    count: afters.length,
    candidate: mean(afters),
    live: mean(pairs.map(({ before }) => before)),
  };
  if (!pairs.length)
    return { ...figures, interval: (unit === 'share' ? shareInterval : meanInterval)(afters), verdict: 'unclear' };

  const changes = pairs.map(({ after, before }) => after - before);
  const interval = (unit === 'share' ? shareChangeInterval : meanInterval)(changes);
  const direction = directionOf(comparison, changes, interval);
  const verdict = !direction ? 'unclear' : worse === 'neither' ? 'different' : direction === worse ? 'worse' : 'better';
  return { ...figures, interval, verdict };
}

export const compareMeasures = (ratios: KnownRatio[], results: Compared[]) =>
  comparisonsOf(ratios).map((comparison) => compareMeasure(comparison, results));
