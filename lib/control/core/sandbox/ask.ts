import { hash } from 'node:crypto';
import { simulateTurn } from '@/lib/control/core/playground/simulate';
import { gradeReply } from '@/lib/control/core/ratios/grade';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { answerOf, type BundleAnswer, failedAnswer } from '@/lib/domain/sandbox/answer';
import { judgeOf } from '@/lib/domain/sandbox/grade';
import { type Question, requestOf } from '@/lib/domain/sandbox/question';
import type { Services } from '@/lib/serving/platform/services';

/** Where questions are asked. `judge` is the bundle whose judge grades every side. */
export type SandboxSetup = { project: string; environment?: string; judge?: Bundle };

const BROKE = { en: 'Reins itself failed. Its log has the cause.', zh: 'Reins 自身出错，原因见日志。' };

/** A judge that the candidate names, or else live's, so that a new model does not mark its own work. */
export const chooseJudge = (candidate: Bundle, live?: Bundle) =>
  [candidate.prompt.output_contract?.judge?.model ? candidate : undefined, live, candidate].find(
    (bundle) => bundle && judgeOf(bundle.prompt),
  );

export const questionHash = (question: Question) => hash('sha256', JSON.stringify(requestOf(question)));

/** Two answers with one key are as good as each other. Checks are no part of it: they are made afresh. */
export function answerKey({ project, environment, judge }: SandboxSetup, bundle: string, question: Question) {
  const grading = question.graded && judge && [judgeOf(judge.prompt), question.checks.rubric];
  return hash('sha256', JSON.stringify([project, environment, bundle, questionHash(question), grading || null]));
}

export async function askQuestion(
  services: Services,
  { project, environment, judge }: SandboxSetup,
  bundle: Bundle,
  question: Question,
  signal: AbortSignal,
): Promise<BundleAnswer> {
  // Every bundle gets the same conversation id, and so the same emoji draw.
  const simulation = {
    ...requestOf(question),
    project,
    environment,
    bundle,
    signal,
    conversation: questionHash(question),
  };
  try {
    const { problem, turn } = await simulateTurn(services, simulation);
    const answer = answerOf(turn, problem);
    const { messages, question: text, reply } = turn.trace;
    const needsGrade = judge && question.graded && !answer.failure;
    return needsGrade ? { ...answer, toGrade: { messages, question: text, reply } } : answer;
  } catch (error) {
    services.log.error({ err: error }, 'A simulated turn failed');
    return failedAnswer('internal', BROKE);
  }
}

export async function gradeAnswer(
  { ports }: Services,
  { project, judge }: SandboxSetup,
  question: Question,
  answer: BundleAnswer,
) {
  const { toGrade } = answer;
  if (!toGrade || !judge) return answer;
  const { rubric } = question.checks;
  const { grade, cost } = await gradeReply(ports.models, { project, bundle: judge, rubric }, toGrade);
  const isComplete = grade && (!rubric || grade.met !== undefined);
  return { ...answer, grade, gradeCost: cost, toGrade: isComplete ? undefined : toGrade };
}
