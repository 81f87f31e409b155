import { textOf } from '../conversation/message';
import type { History } from '../corpus/row';
import { keyOfNumber, type Measures, type OwnMeasure } from '../ratio/ratio';
import type { RatioDefinition } from '../ratio-definitions/definition';
import { compileRules, type RuledTurn } from '../ratio-definitions/rules';
import type { BundleAnswer } from './answer';
import type { Compared } from './measures';
import type { Question } from './question';

export const byKey = (measures: OwnMeasure[]): Measures =>
  Object.fromEntries(measures.map(({ number, ratio }) => [keyOfNumber(number), ratio]));

/** An answer as a rule or the judge reads a turn. */
export function turnOf(
  { text, input, facts, history }: Question,
  answer: BundleAnswer,
): RuledTurn & { history: History } {
  const { reply, replyBeforeGuards, actions, refused } = answer;
  const earlier = history.flatMap((message): History => {
    const { role } = message;
    return role === 'user' || role === 'assistant' ? [{ role, content: textOf(message) }] : [];
  });
  return {
    question: text,
    input,
    facts,
    history: earlier,
    reply,
    replyBeforeGuards: replyBeforeGuards ?? undefined,
    actions,
    refused,
  };
}

/** The judged ratios on which this answer still needs a verdict. */
export const awaitingVerdict = (definitions: RatioDefinition[], { judged }: Question, answer: BundleAnswer) =>
  judged && answer.reply && !answer.failure
    ? definitions.filter(({ judge, number }) => judge && !answer.measures[keyOfNumber(number)])
    : [];

/** Rules are applied when the report is made, so that a reused answer is measured as a new one is. */
export function withRules(results: Compared[], definitions: RatioDefinition[], prompt: string): Compared[] {
  const rules = compileRules(definitions.filter(({ event }) => !event));
  const measured = (question: Question, answer: Compared['candidate']) => {
    const own = answer.failure ? {} : byKey(rules.measure(turnOf(question, answer), prompt));
    return { ...answer, measures: { ...answer.measures, ...own } };
  };
  return results.map(({ question, candidate, live, again }) => ({
    question,
    again,
    candidate: measured(question, candidate),
    live: live && measured(question, live),
  }));
}
