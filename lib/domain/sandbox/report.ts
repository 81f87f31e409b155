import { z } from 'zod';
import { similarity } from '../detectors';
import type { Measures } from '../ratio/ratio';
import { signTest } from '../statistics/sign-test';
import type { Wording } from '../wording';
import type { Question } from './question';

/** What one bundle made of one question. */
export type Answer = {
  reply: string;
  actions: string[];
  measures: Measures;
  latencyMs: number;
  failure?: { code: string; cause: Wording };
};

export type Compared = { question: Question; candidate: Answer; live?: Answer };

const CLOSE_ENOUGH = 0.6;

/** A question that could not run is never a pass. */
export const passes = ({ expected }: Question, { failure, reply }: Answer) =>
  !failure && (!expected || reply.includes(expected) || similarity(reply, expected) >= CLOSE_ENOUGH);

export function changeOf({ question, candidate, live }: Compared) {
  if (!live || passes(question, candidate) === passes(question, live)) return 'same';
  return passes(question, candidate) ? 'better' : 'worse';
}

const Side = z.object({ passed: z.int(), couldNotRun: z.int(), emoji: z.int(), meanLatencyMs: z.number().nullable() });

/** It holds nobody's questions or replies, so that it can be kept for ever. */
export const Report = z.object({
  smoke: z.boolean().describe('There were no cases, so it shows only that the bundle answers'),
  total: z.int(),
  candidate: Side,
  live: Side.nullable(),
  worse: z.int(),
  better: z.int(),
  pWorse: z.number(),
  modelFaults: z
    .array(z.object({ en: z.string(), zh: z.string() }))
    .describe('Models or settings that a provider refuses'),
  flags: z
    .array(z.enum(['regression', 'rejected', 'nothing_ran']))
    .describe('Signers must give a reason to accept these'),
});
export type Report = z.infer<typeof Report>;

function sideOf(answers: [Question, Answer][]): z.infer<typeof Side> {
  const ran = answers.map(([, answer]) => answer).filter(({ failure }) => !failure);
  return {
    passed: answers.filter(([question, answer]) => passes(question, answer)).length,
    couldNotRun: answers.length - ran.length,
    emoji: ran.filter(({ measures }) => measures.emoji?.countBeforeGuards).length,
    meanLatencyMs: ran.length ? Math.round(ran.reduce((sum, { latencyMs }) => sum + latencyMs, 0) / ran.length) : null,
  };
}

export function reportOn(results: Compared[], modelFaults: Wording[]): Report {
  const count = (change: string) => results.filter((result) => changeOf(result) === change).length;
  const [worse, better] = [count('worse'), count('better')];
  const { pWorse, regression } = signTest({ worse, better });
  const candidate = sideOf(results.map(({ question, candidate }) => [question, candidate]));
  const live = results.flatMap(({ question, live }): [Question, Answer][] => (live ? [[question, live]] : []));
  const smoke = results.every(({ question }) => question.source === 'smoke');
  const failures = results.flatMap(({ candidate }) => candidate.failure?.code ?? []);
  const flags = {
    regression,
    rejected: modelFaults.length > 0 || failures.includes('model_rejected'),
    // A smoke question is made up, so a prompt may rightly refuse it. A model that cannot be reached is another matter.
    nothing_ran:
      candidate.couldNotRun === results.length && (!smoke || failures.some((code) => code.startsWith('model_'))),
  };
  return {
    smoke,
    total: results.length,
    candidate,
    live: live.length ? sideOf(live) : null,
    worse,
    better,
    pWorse,
    modelFaults,
    flags: Report.shape.flags.element.options.filter((flag) => flags[flag]),
  };
}
