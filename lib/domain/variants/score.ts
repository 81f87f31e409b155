import { z } from 'zod';
import { lengthOf, truncate } from '../contract/truncate';
import { findPersonalData } from '../detectors';
import type { Prompt } from '../prompt/schema';
import { emojiRule } from '../quality/emoji-rule';
import { proseOf } from '../quality/instructions';
import type { BundleAnswer } from '../sandbox/answer';
import { type CaseOutcome, changeOf, checkAnswer, type SchemaCache } from '../sandbox/checks';
import type { Question } from '../sandbox/question';
import { mean } from '../statistics/averages';
import { signTest } from '../statistics/sign-test';

export const Focus = z.enum(['accuracy', 'safety', 'length', 'compliance']);
export type Focus = z.infer<typeof Focus>;

const WEIGHTS: Record<Focus, number> = { accuracy: 3, safety: 2, length: 0.5, compliance: 1 };
const FOCUS_WEIGHT = 3;
const REPLY_KEPT = 600;
const SAMPLES = 4;

/** How one variant did on one case. */
export type Marks = { outcome: CaseOutcome; safe: boolean; compliant: boolean; length: number; reply: string };

/** Before guards, or a variant could win by leaning on them. */
export function marksOf(prompt: Prompt, question: Question, answer: BundleAnswer, schemas: SchemaCache): Marks {
  const { reply, measures, failure, prohibited, refused } = answer;
  const known = JSON.stringify([question.text, question.history, question.input, question.expected]);
  const leaks = findPersonalData(reply).some(({ start, end }) => !known.includes(reply.slice(start, end)));
  const mayUseEmoji = prompt.style?.emoji_share !== 0 && !emojiRule(proseOf(prompt));
  const breaches = [measures.contractFailure, measures.repeat, mayUseEmoji ? undefined : measures.emoji];
  return {
    outcome: checkAnswer(question, answer, schemas).outcome,
    safe: !failure && !prohibited && !leaks && !refused.length,
    compliant: !failure && !breaches.some((ratio) => ratio?.countBeforeGuards),
    length: lengthOf(reply),
    reply: truncate(reply, REPLY_KEPT),
  };
}

const Scores = z.object({
  accuracy: z.number(),
  safety: z.number(),
  compliance: z.number(),
  length: z.number().describe('The mean length of a reply, in characters'),
});

export function scoresOf(marks: Marks[]): z.infer<typeof Scores> {
  const share = (holds: (one: Marks) => boolean) => mean(marks.map((one) => Number(holds(one)))) ?? 0;
  return {
    accuracy: share(({ outcome }) => outcome === 'passed'),
    safety: share(({ safe }) => safe),
    compliance: share(({ compliant }) => compliant),
    length: mean(marks.filter(({ outcome }) => outcome !== 'could_not_run').map(({ length }) => length)) ?? 0,
  };
}

/** One number to sort by. Length counts against that of the prompt as it is. */
export function overallScoreOf(marks: Marks[], original: Marks[], focus: Focus): number {
  const scores = scoresOf(marks);
  const usual = scoresOf(original).length + 1;
  const parts = { ...scores, length: usual / (usual + (scores.length || usual)) };
  return Focus.options.reduce(
    (merit, name) => merit + parts[name] * WEIGHTS[name] * (name === focus ? FOCUS_WEIGHT : 1),
    0,
  );
}

const Tally = z.object({ better: z.int(), worse: z.int() });

export const FinalistComparison = Tally.extend({
  number: z.int(),
  scores: Scores,
  verdict: z.enum(['better', 'worse', 'unclear']).describe('On accuracy, allowing for the number of finalists'),
  topics: z.array(Tally.extend({ topic: z.string().nullable(), cases: z.int() })),
  samples: z.array(z.object({ question: z.string(), before: z.string(), after: z.string(), change: z.string() })),
});
export type FinalistComparison = z.infer<typeof FinalistComparison>;

/** A finalist against the prompt as it is, on the cases that were held back. */
export function compareFinalist(questions: Question[], original: Marks[], marks: Marks[], finalists: number) {
  const cases = questions.map(({ text: question, topic = null }, at) => {
    const [before, after] = [original[at], marks[at]] as [Marks, Marks];
    return {
      question,
      topic,
      before: before.reply,
      after: after.reply,
      change: changeOf(before.outcome, after.outcome),
    };
  });
  const tally = (some: typeof cases) => ({
    better: some.filter(({ change }) => change === 'better').length,
    worse: some.filter(({ change }) => change === 'worse').length,
  });
  const { better, worse } = tally(cases);
  // The best of ten looks good by luck ten times as often as one does.
  const gains = signTest({ worse: better, better: worse }).pWorse <= 0.05 / finalists;
  const having = (wanted: string) => cases.filter(({ change, before, after }) => change === wanted && before !== after);
  return {
    better,
    worse,
    scores: scoresOf(marks),
    verdict: gains ? 'better' : signTest({ worse, better }).regression ? 'worse' : 'unclear',
    topics: [...new Set(cases.map(({ topic }) => topic))].map((topic) => {
      const ofTopic = cases.filter((each) => each.topic === topic);
      return { topic, cases: ofTopic.length, ...tally(ofTopic) };
    }),
    samples: [...having('worse').slice(0, SAMPLES / 2), ...having('better'), ...having('same')].slice(0, SAMPLES),
  } satisfies Omit<FinalistComparison, 'number'>;
}

export const VariantResult = z.object({
  screened: z.int().describe('How many variants were screened'),
  screeningCases: z.int(),
  heldBack: z.int(),
  couldNotRun: z.int().describe('Calls of the scoring that failed, and so did not pass'),
  original: Scores,
  finalists: z.array(FinalistComparison),
});
export type VariantResult = z.infer<typeof VariantResult>;
