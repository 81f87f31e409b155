import { z } from 'zod';
import { similarity } from '../detectors';
import type { Prompt } from '../prompt/schema';
import { sum } from '../statistics/averages';
import { signTest } from '../statistics/sign-test';
import { changeOf } from './checks';
import { type Checked, type Compared, Measure, measure } from './measures';
import { risksOf } from './risks';
import { chanceToCatch, smallestCaught } from './uncertainty';

const Worded = z.object({ en: z.string(), zh: z.string() });
const Side = z.object({ passed: z.int().describe('Real conversations are not counted'), couldNotRun: z.int() });
const FAULT_SIZES = [0.02, 0.05, 0.1, 0.25];

/** It holds nobody's questions or replies, so that it can be kept for ever. */
export const Report = z.object({
  smoke: z.boolean().describe('There were no cases and no traffic, so it shows only that the bundle answers'),
  total: z.int(),
  cases: z.int(),
  conversations: z.int(),
  reused: z.int().describe("How many of live's answers came from earlier runs"),
  cost: z.number().nullable(),
  judge: z.string().nullable(),
  candidate: Side,
  live: Side.nullable(),
  worse: z.int(),
  better: z.int(),
  pWorse: z.number(),
  measures: z.array(Measure),
  risks: z.array(z.object({ code: z.string(), message: Worded })),
  reach: z
    .object({
      cases: z.int().describe('The cases that live passes: only they can get worse'),
      smallest: z.number().nullable().describe('The smallest share of them whose breaking is caught 80% of the time'),
      chances: z.array(z.object({ broken: z.number(), caught: z.number() })),
    })
    .describe('What a run of this size can detect'),
  modelFaults: z.array(Worded).describe('Models or settings that a provider refuses'),
  modelNotes: z.array(Worded).optional().describe('What Reins changes so that a model takes the prompt'),
  flags: z
    .array(z.enum(['regression', 'rejected', 'nothing_ran']))
    .describe('Signers must give a reason to accept these'),
});
export type Report = z.infer<typeof Report>;

const changeIn = ({ candidate, live }: Compared) => changeOf(live?.outcome, candidate.outcome);

function sideOf(results: Compared[], side: 'candidate' | 'live') {
  const having = (outcome: Checked['outcome']) => results.filter((result) => result[side]?.outcome === outcome);
  return {
    passed: having('passed').filter(({ question }) => question.source !== 'real').length,
    couldNotRun: having('could_not_run').length,
  };
}

function reachOf(results: Compared[]): Report['reach'] {
  const cases = results.filter(({ question, live }) => question.source === 'case' && live?.outcome === 'passed').length;
  const chances = FAULT_SIZES.map((broken) => ({ broken, caught: chanceToCatch(cases, broken) }));
  return { cases, smallest: smallestCaught(cases), chances };
}

export type Setting = Pick<Report, 'reused' | 'cost' | 'judge' | 'modelFaults' | 'modelNotes'> & {
  ranges?: Prompt['ratios'];
};

export function reportOn(results: Compared[], { ranges, ...setting }: Setting): Report {
  const count = (holds: (result: Compared) => boolean) => sum(results.map((result) => Number(holds(result))));
  const worse = count((result) => changeIn(result) === 'worse');
  const better = count((result) => changeIn(result) === 'better');
  const { pWorse, regression } = signTest({ worse, better });
  const smoke = results.every(({ question }) => question.source === 'smoke');
  const failures = results.flatMap(({ candidate }) => candidate.failure?.code ?? []);
  const measures = Measure.shape.name.options.map((name) => measure(name, results));
  const flags = {
    regression,
    rejected:
      setting.modelFaults.length > 0 ||
      failures.includes('model_rejected') ||
      failures.includes('context_length_exceeded'),
    // A smoke question is made up, so a prompt may rightly refuse it. A model that cannot be reached is another matter.
    nothing_ran: failures.length === results.length && (!smoke || failures.some((code) => code.startsWith('model_'))),
  };
  return {
    ...setting,
    smoke,
    total: results.length,
    cases: count(({ question }) => question.source === 'case'),
    conversations: count(({ question }) => question.source === 'real'),
    candidate: sideOf(results, 'candidate'),
    live: results.some(({ live }) => live) ? sideOf(results, 'live') : null,
    worse,
    better,
    pWorse,
    measures,
    risks: risksOf(results, measures, ranges),
    reach: reachOf(results),
    flags: Report.shape.flags.element.options.filter((flag) => flags[flag]),
  };
}

/** What got worse first, then what could not run or be checked, new claims and actions, and the rest by difference. */
export function interestOf(result: Compared): number {
  const { candidate, live } = result;
  const reasons = [
    changeIn(result) === 'worse',
    candidate.outcome === 'could_not_run' || candidate.outcome === 'unchecked',
    candidate.grade?.unsupported && !live?.grade?.unsupported,
    live ? String(candidate.actions) !== String(live.actions) : candidate.outcome === 'failed',
  ];
  const difference = live ? 1 - similarity(candidate.reply, live.reply) : 0;
  const failing = candidate.outcome === 'failed' ? 0.001 : 0;
  return sum(reasons.map((holds, place) => (holds ? 2 ** (reasons.length - place) : 0))) + difference + failing;
}
