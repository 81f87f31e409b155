import type { FinishedTurn, TokenUsage } from '../conversation/turn';
import type { Problem } from '../problem';
import type { Measures } from '../ratio/ratio';
import { actionsIn } from '../ratio-definitions/ruled-turn';
import type { Wording } from '../wording';
import type { Exchange, Grade } from './grade';

/** What one bundle made of one question. */
export type BundleAnswer = {
  reply: string;
  /** What the model wrote, or null if no guard changed it. Answers that an earlier version stored lack it. */
  replyBeforeGuards?: string | null;
  /** The actions that passed their gates, and those that a gate refused. */
  actions: string[];
  refused: string[];
  measures: Measures;
  latencyMs: number;
  usage?: TokenUsage;
  cost?: number;
  /** The model wrote a prohibited word, which a guard kept from the customer. */
  prohibited?: boolean;
  failure?: { code: string; cause: Wording };
  grade?: Grade;
  gradeCost?: number;
  /** Kept until the judge has given a verdict, so that a run that reuses this answer can ask again. */
  toGrade?: Exchange;
  /** The run that last asked the judge. */
  triedIn?: string;
  /** The run that last asked for verdicts on judged ratios, which are kept in `measures`, and what that cost. */
  judging?: { run: string; cost?: number };
};

export const failedAnswer = (code: string, cause: Wording): BundleAnswer => ({
  reply: '',
  actions: [],
  refused: [],
  measures: {},
  latencyMs: 0,
  failure: { code, cause },
});

const FELL_BACK = {
  en: "Every model failed, so the customer would get the prompt's fallback reply.",
  zh: '所有模型都调用失败，客户会收到提示词的兜底回复。',
};

const NO_VERDICT = {
  code: 'no_verdict',
  cause: {
    en: 'The classifier gave no verdict, so the customer would be refused.',
    zh: '分类器没有给出结论，客户会被拒绝。',
  },
};

export function answerOf(
  { trace, measures, latencyMs, usage, cost, error }: FinishedTurn,
  problem?: Problem,
): BundleAnswer {
  const refusal = measures.error?.count ? NO_VERDICT : undefined;
  return {
    reply: trace.reply,
    replyBeforeGuards: trace.replyBeforeGuards ?? null,
    actions: actionsIn(trace, 'pass'),
    refused: actionsIn(trace, 'refuse'),
    measures,
    latencyMs,
    usage,
    cost,
    prohibited: trace.verdicts.some(
      ({ guard, outcome, reason }) => guard === 'prohibited_words' && outcome !== 'pass' && reason !== 'in_message',
    ),
    failure: error ? { code: error, cause: problem?.details.cause ?? FELL_BACK } : refusal,
  };
}

/** How often in all a question that got worse is put to both versions. A coin would fool it once in 1,024 times. */
export const MOST_ATTEMPTS = 5;
