import type { Trace } from '../conversation/turn';
import type { RuledTurn } from './rules';

/** The actions that passed their gates, or those that a gate refused. */
export const actionsIn = ({ verdicts }: Pick<Trace, 'verdicts'>, outcome: 'pass' | 'refuse'): string[] =>
  verdicts.flatMap((verdict) =>
    verdict.guard === 'actions' && verdict.outcome === outcome ? (verdict.detail?.split(': ')[0] ?? []) : [],
  );

export function ruledTurnOf(trace: Trace): RuledTurn {
  const { question, reply, input, facts, toolCalls = [] } = trace;
  // A turn that failed is no reply, whatever the model wrote.
  const replyBeforeGuards = trace.error && !reply ? undefined : trace.replyBeforeGuards;
  const passed = actionsIn(trace, 'pass');
  const appTools = toolCalls.map((call) => call.function.name).filter((name) => !passed.includes(name));
  const actions = [...passed, ...appTools];
  return { question, reply, replyBeforeGuards, actions, refused: actionsIn(trace, 'refuse'), input, facts };
}
