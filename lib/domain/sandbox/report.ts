import { z } from 'zod';
import { similarity } from '../detectors';
import type { Prompt } from '../prompt/schema';
import type { KnownRatio } from '../ratio-definitions/catalog';
import { sum } from '../statistics/averages';
import { signTest } from '../statistics/sign-test';
import { MOST_ATTEMPTS } from './answer';
import { changeOf } from './checks';
import { type Checked, type Compared, compareMeasures, SandboxMeasure } from './measures';
import { risksOf } from './risks';
import { detectionPower, smallestDetectableShare } from './uncertainty';

const Worded = z.object({ en: z.string(), zh: z.string() });
const Side = z.object({ passed: z.int().describe('Real conversations are not counted'), couldNotRun: z.int() });
const FAULT_SIZES = [0.02, 0.05, 0.1, 0.25];

/** It holds nobody's questions or replies, so that it can be kept for ever. */
export const SandboxReport = z.object({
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
  broken: z.int().optional().describe('Of the worse, those that were asked again and were worse every time'),
  pWorse: z.number(),
  measures: z.array(SandboxMeasure),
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
    .array(z.enum(['regression', 'rejected', 'nothing_ran', 'failing']))
    .describe('Signers must give a reason to accept these'),
});
export type SandboxReport = z.infer<typeof SandboxReport>;

type Asking = Pick<Compared, 'candidate' | 'live'>;

const changeIn = ({ candidate, live }: Asking) => changeOf(live?.outcome, candidate.outcome);
const isWorse = (asking: Asking) => changeIn(asking) === 'worse';
const isBroken = (result: Compared) => [result, ...result.again].filter(isWorse).length === MOST_ATTEMPTS;
/** A run was cut off before both answers were in and graded. */
const isOpen = ({ candidate, live }: Asking) => !live || !!candidate.toGrade || !!live.toGrade;

function signTestOf(results: Compared[]) {
  const worse = results.filter(isWorse).length;
  const better = results.filter((result) => changeIn(result) === 'better').length;
  return { worse, better, ...signTest({ worse, better }) };
}

/** The questions that have been worse every time so far, where the sign test has not settled the matter. */
export const toAskAgain = <Result extends Compared>(results: Result[]) =>
  signTestOf(results).regression
    ? []
    : results.filter(
        (result) => !isBroken(result) && isWorse(result) && result.again.every((each) => isOpen(each) || isWorse(each)),
      );

function sideOf(results: Compared[], side: 'candidate' | 'live') {
  const having = (outcome: Checked['outcome']) => results.filter((result) => result[side]?.outcome === outcome);
  return {
    passed: having('passed').filter(({ question }) => question.source !== 'real').length,
    couldNotRun: having('could_not_run').length,
  };
}

function reachOf(results: Compared[]): SandboxReport['reach'] {
  const cases = results.filter(({ question, live }) => question.source === 'case' && live?.outcome === 'passed').length;
  const chances = FAULT_SIZES.map((broken) => ({ broken, caught: detectionPower(cases, broken) }));
  return { cases, smallest: smallestDetectableShare(cases), chances };
}

export type ReportContext = Pick<SandboxReport, 'reused' | 'cost' | 'judge' | 'modelFaults' | 'modelNotes'> & {
  ranges?: Prompt['ratios'];
};

export function buildSandboxReport(
  results: Compared[],
  ratios: KnownRatio[],
  { ranges, ...setting }: ReportContext,
): SandboxReport {
  const count = (holds: (result: Compared) => boolean) => sum(results.map((result) => Number(holds(result))));
  const { worse, better, pWorse, regression } = signTestOf(results);
  const broken = count(isBroken);
  const cases = count(({ question }) => question.source === 'case');
  // No comparison speaks for these: there is no live, or it could not be run or checked either.
  const unexcused = count(
    (result) =>
      result.question.source === 'case' &&
      result.candidate.outcome !== 'passed' &&
      result.live?.outcome !== 'failed' &&
      !isWorse(result),
  );
  const smoke = results.every(({ question }) => question.source === 'smoke');
  const failures = results.flatMap(({ candidate }) => candidate.failure?.code ?? []);
  const measures = compareMeasures(ratios, results);
  const flags = {
    regression: regression || broken > 0,
    rejected:
      setting.modelFaults.length > 0 ||
      failures.includes('model_rejected') ||
      failures.includes('context_length_exceeded'),
    // A smoke question is made up, so a prompt may rightly refuse it. A model that cannot be reached is another matter.
    nothing_ran: failures.length === results.length && (!smoke || failures.some((code) => code.startsWith('model_'))),
    failing: unexcused > 0 && 2 * unexcused >= cases,
  };
  return {
    ...setting,
    smoke,
    total: results.length,
    cases,
    conversations: count(({ question }) => question.source === 'real'),
    candidate: sideOf(results, 'candidate'),
    live: results.some(({ live }) => live) ? sideOf(results, 'live') : null,
    worse,
    better,
    broken,
    pWorse,
    measures,
    risks: risksOf(results, measures, ratios, ranges),
    reach: reachOf(results),
    flags: SandboxReport.shape.flags.element.options.filter((flag) => flags[flag]),
  };
}

/** What got worse first, then what could not run or be checked, new claims and actions, and the rest by difference. */
export function displayRankOf(result: Compared): number {
  const { candidate, live } = result;
  const reasons = [
    isBroken(result),
    isWorse(result),
    candidate.outcome === 'could_not_run' || candidate.outcome === 'unchecked',
    candidate.grade?.unsupported && !live?.grade?.unsupported,
    live ? String(candidate.actions) !== String(live.actions) : candidate.outcome === 'failed',
  ];
  const difference = live ? 1 - similarity(candidate.reply, live.reply) : 0;
  const failing = candidate.outcome === 'failed' ? 0.001 : 0;
  return sum(reasons.map((holds, place) => (holds ? 2 ** (reasons.length - place) : 0))) + difference + failing;
}
