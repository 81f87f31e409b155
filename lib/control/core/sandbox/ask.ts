import { hash } from 'node:crypto';
import { tryTurn } from '@/lib/control/core/playground/try-turn';
import { gradeReply } from '@/lib/control/core/ratios/grade';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { type Answer, answerOf, failedAnswer } from '@/lib/domain/sandbox/answer';
import { judgeOf } from '@/lib/domain/sandbox/grade';
import { type Question, requestOf } from '@/lib/domain/sandbox/question';
import type { Services } from '@/lib/serving/platform/services';

/** Where questions are asked. `judge` is the bundle whose judge grades every side. */
export type Bench = { project: string; environment?: string; judge?: Bundle };

const BROKE = { en: 'Reins itself failed. Its log has the cause.', zh: 'Reins 自身出错，原因见日志。' };

/** A judge that the candidate names, or else live's, so that a new model does not mark its own work. */
export const judgeAmong = (candidate: Bundle, live?: Bundle) =>
  [candidate.prompt.output_contract?.judge?.model ? candidate : undefined, live, candidate].find(
    (bundle) => bundle && judgeOf(bundle.prompt),
  );

export const hashOf = (question: Question) => hash('sha256', JSON.stringify(requestOf(question)));

/** Two answers with one key are as good as each other. Checks are no part of it: they are made afresh. */
export function answerKey({ project, environment, judge }: Bench, bundle: string, question: Question) {
  const grading = question.graded && judge && [judgeOf(judge.prompt), question.checks.rubric];
  return hash('sha256', JSON.stringify([project, environment, bundle, hashOf(question), grading || null]));
}

export async function ask(
  services: Services,
  { project, environment, judge }: Bench,
  bundle: Bundle,
  question: Question,
  signal: AbortSignal,
): Promise<Answer> {
  // Every bundle gets the same conversation id, and so the same emoji draw.
  const trial = { ...requestOf(question), project, environment, bundle, signal, conversation: hashOf(question) };
  try {
    const { problem, turn } = await tryTurn(services, trial);
    const answer = answerOf(turn, problem);
    const { messages, question: text, reply } = turn.trace;
    const needsGrade = judge && question.graded && !answer.failure;
    return needsGrade ? { ...answer, toGrade: { messages, question: text, reply } } : answer;
  } catch (error) {
    services.log.error({ err: error }, 'A trial turn failed');
    return failedAnswer('internal', BROKE);
  }
}

export async function graded({ ports }: Services, { project, judge }: Bench, question: Question, answer: Answer) {
  const { toGrade } = answer;
  if (!toGrade || !judge) return answer;
  const { rubric } = question.checks;
  const { grade, cost } = await gradeReply(
    ports.models,
    { project, bundle: judge, scenario: 'judge', rubric },
    toGrade,
  );
  const isComplete = grade && (!rubric || grade.met !== undefined);
  return { ...answer, grade, gradeCost: cost, toGrade: isComplete ? undefined : toGrade };
}
