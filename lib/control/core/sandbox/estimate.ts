import { z } from 'zod';
import { simulateRender } from '@/lib/control/core/playground/simulate';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { TokenUsage } from '@/lib/domain/conversation/turn';
import { clipExchange } from '@/lib/domain/judge/exchange';
import { questionMessages } from '@/lib/domain/judge/question';
import { Problem } from '@/lib/domain/problem';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { isLanguageModel } from '@/lib/domain/sandbox/grade';
import { type Question, requestOf, sampleEvenly } from '@/lib/domain/sandbox/question';
import { mean, sum } from '@/lib/domain/statistics/averages';
import { costOf, estimateUsage } from '@/lib/runtime/model/price';
import { priceOf } from '@/lib/serving/models/catalog';
import type { Services } from '@/lib/serving/platform/services';
import type { SandboxSetup } from './ask';

const RENDERED = 5;
const USUAL_REPLY_TOKENS = 150;
const GRADE_TOKENS = { input: 200, output: 60 };
const VERDICT_TOKENS = 40;

export const Estimate = z.object({
  calls: z.int(),
  tokens: z.int(),
  cost: z.number().nullable().describe('Null when a model has no price'),
});

/** The tokens of a usual call, from what the model would be sent for a few of the questions. */
export async function usualUsage(services: Services, setup: SandboxSetup, bundle: Bundle, questions: Question[]) {
  const { project, environment } = setup;
  const usages = await Promise.all(
    sampleEvenly(questions, RENDERED).map(async (question) => {
      const simulation = { ...requestOf(question), project, environment, bundle, user: undefined };
      const { messages } = await simulateRender(services, simulation).catch((error) => {
        if (error instanceof Problem) return simulation;
        throw error;
      });
      return estimateUsage(messages, question.expected ?? '');
    }),
  );
  return {
    input: mean(usages.map(({ input }) => input)) ?? 0,
    output: mean(usages.map(({ output }) => output || USUAL_REPLY_TOKENS)) ?? 0,
  };
}

/** A judge reads all that the model was sent, and its reply. */
export const gradeUsage = ({ input, output }: TokenUsage): TokenUsage => ({
  input: input + output + GRADE_TOKENS.input,
  output: GRADE_TOKENS.output,
});

/** For judged ratios it reads their sentences, the question and the reply. */
export function verdictUsage(judged: RatioDefinition[], questions: Question[], { output }: TokenUsage): TokenUsage {
  const sentences = judged.map(({ judge = '' }) => judge);
  const inputs = sampleEvenly(questions, RENDERED).map(
    ({ text }) => estimateUsage(questionMessages(sentences, clipExchange({ question: text, reply: '' })), '').input,
  );
  return { input: (mean(inputs) ?? 0) + output, output: VERDICT_TOKENS * judged.length };
}

export type PlannedCalls = { model: string; count: number; usage: TokenUsage };

export async function estimate(
  { db }: Services,
  project: string,
  all: PlannedCalls[],
): Promise<z.infer<typeof Estimate>> {
  const calls = all.filter(({ count }) => count > 0);
  const settings = await db.modelSetting.findMany({
    where: { project, model: { in: calls.map(({ model }) => model) } },
  });
  const costs = calls.map(({ model, count, usage }) => {
    const setting = settings.find((each) => each.model === model);
    const price = setting && priceOf(setting);
    return price ? count * costOf(usage, price) : isLanguageModel(model) ? Number.NaN : 0;
  });
  return {
    calls: sum(calls.map(({ count }) => count)),
    tokens: Math.round(sum(calls.map(({ count, usage }) => count * (usage.input + usage.output)))),
    cost: costs.some(Number.isNaN) ? null : sum(costs),
  };
}
