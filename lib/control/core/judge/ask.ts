import { clipExchange, isChangedByGuards, type JudgedExchange } from '@/lib/domain/judge/exchange';
import { answerSchema, questionMessages, readAnswers } from '@/lib/domain/judge/question';
import { Problem } from '@/lib/domain/problem';
import { type Ratio, ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { sum } from '@/lib/domain/statistics/averages';
import type { Models } from '@/lib/runtime/ports/models';
import { withoutForgeries } from '@/lib/runtime/weave/tags';

/** `model` is a `provider/model`. */
type Asking = {
  project: string;
  model: string;
  definitions: Pick<RatioDefinition, 'number' | 'judge'>[];
  signal?: AbortSignal;
};

/** `reason` may quote the customer. */
export type JudgedMeasure = { number: number; ratio: Ratio; reason: string };

/** A definition that has no verdict is not measured: the call failed with `problem`, or its answer could not be read. */
export type JudgeAnswer = { verdicts: JudgedMeasure[]; cost?: number; problem?: Problem };

/** One call for all the sentences, and another for what the model wrote if a guard changed that. */
export async function askJudge(models: Models, asking: Asking, given: JudgedExchange): Promise<JudgeAnswer> {
  const { project, model, signal } = asking;
  const definitions = asking.definitions.filter(({ judge }) => judge);
  const sentences = definitions.map(({ judge = '' }) => judge);
  if (sentences.length === 0) return { verdicts: [] };

  const ask = (exchange: JudgedExchange) =>
    models.call({
      project,
      scenario: 'judge',
      bundle: '',
      settings: { use: model, fallback: [], timeout: 60_000, retries: 1, breaker: true },
      messages: questionMessages(sentences, exchange).map(withoutForgeries),
      parameters: {},
      json: { schema: answerSchema(sentences) },
      simulated: true,
      signal,
    });

  const sent = clipExchange(given);
  const written = { ...sent, reply: sent.replyBeforeGuards, actions: [...sent.actions, ...sent.refused] };
  try {
    const replies = await Promise.all((isChangedByGuards(sent) ? [sent, written] : [sent]).map(ask));
    const [after = [], before = after] = replies.map(({ text }) => readAnswers(sentences, text));
    const verdicts = definitions.flatMap(({ number }, at) => {
      const [met, metBefore] = [after[at], before[at]];
      return met && metBefore ? { number, ratio: ratioOfOneTurn(met.holds, metBefore.holds), reason: met.reason } : [];
    });
    const costs = replies.flatMap(({ cost }) => cost ?? []);
    return { verdicts, cost: costs.length ? sum(costs) : undefined };
  } catch (error) {
    if (error instanceof Problem) return { verdicts: [], problem: error };
    throw error;
  }
}
