import { classifierMessages, defaultRefusal, readClassification } from '@/lib/domain/contract';
import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import type { Classifier } from '@/lib/domain/prompt/sections/safety';
import type { CustomerInput } from '../turn/dialogue';
import { newTextsIn } from './prohibited-words';
import type { InputGuard, InputGuardContext, InputGuardResult } from './types';

/** A message that the classifier refused shows by the reply that follows it. */
function withoutRefused(history: ChatMessage[], { reply }: Classifier): ChatMessage[] {
  const kept: ChatMessage[] = [];
  for (const message of history) {
    const asked = kept.at(-1);
    const isRefusal =
      message.role === 'assistant' && asked && textOf(message) === (reply ?? defaultRefusal(textOf(asked)));
    if (!isRefusal) kept.push(message);
    else while (kept.at(-1)?.role === 'user') kept.pop();
  }
  return kept;
}

async function classify(
  classifier: Classifier,
  input: CustomerInput,
  { prompt, isHistoryScreened, models }: InputGuardContext,
): Promise<InputGuardResult> {
  const changes = isHistoryScreened ? undefined : { history: withoutRefused(input.history, classifier) };
  const words = newTextsIn(input).join('\n');
  if (!words) return { changes };
  if (!models) return { changes, verdict: { guard: 'classifier', outcome: 'pass', reason: 'needs_model' } };
  const answer = await models.ask(prompt, classifier.model, classifierMessages(classifier, words));
  const judged = readClassification(answer ?? '');
  const refuses = judged ? !judged.safe : classifier.on_error === 'refuse';
  const reason = judged ? (judged.safe ? undefined : 'unsafe') : 'no_verdict';
  return {
    changes,
    verdict: { guard: 'classifier', outcome: refuses ? 'refuse' : 'pass', reason, detail: judged?.reason },
    refusal: refuses ? (classifier.reply ?? defaultRefusal(input.question || words)) : undefined,
    // Or a classifier that is down would turn every customer away and move no ratio.
    isError: refuses && !judged,
  };
}

export const classifyInput: InputGuard = (input, context) => {
  const classifier = context.prompt.safety_constraints?.classifier;
  return classifier && classify(classifier, input, context);
};
