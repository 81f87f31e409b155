import type { Message, SourcedMessage, ToolCall } from '@/lib/domain/conversation/message';
import { guardExtras } from '../guards/extras';
import { maskedMessages } from '../guards/safety';
import type { ModelReply } from '../ports/models';
import { hookContextOf, type Run } from '../run';
import { preset } from '../turn/presets';
import type { Values } from '../turn/request';
import type { Draft, Send } from './call-model';
import { checkedReply } from './check-output';
import { type Gated, gateActions, withActionTools } from './gate-actions';

/** After this many rounds of actions, or two in which all were refused, the model must answer in words. */
const MOST_ROUNDS = 8;

export type Answer = {
  reply: ModelReply;
  /** What the model wrote, before any guard. */
  raw: string;
  /** What joins the history after the customer's messages. Without it, the turn leaves nothing there. */
  said?: SourcedMessage[];
  /** Frees the claims of actions that the caller will never see. */
  undo?(): Promise<void>;
};

/** Words of the prompt's or of our own, for which no model was asked. */
export const ownAnswer = (text: string): Answer => ({
  reply: { model: '', text, reasoning: '', toolCalls: [], finishReason: 'stop', frames: 1 },
  raw: text,
});

function spoken({ text, reasoning }: Pick<Draft, 'text' | 'reasoning'>, calls: ToolCall[]): Message {
  if (!calls.length) return { role: 'assistant', content: text };
  // Thinking models insist on seeing the reasoning that led to their tool calls.
  return {
    role: 'assistant',
    content: text || null,
    tool_calls: calls,
    ...(reasoning && { reasoning_content: reasoning }),
  };
}

async function gate(run: Run, calls: ToolCall[]): Promise<Gated> {
  const { request, turn, outputLists } = run;
  const gated = await gateActions(calls, { ...hookContextOf(run), outputLists, callerTools: request.parameters.tools });
  const [earlier, now] = [turn.measures.refusedAction, gated.measure];
  if (now) {
    const count = now.count + (earlier?.count ?? 0);
    turn.measures.refusedAction = { count, total: now.total + (earlier?.total ?? 0), countBeforeGuards: count };
  }
  return { ...gated, results: maskedMessages(run, gated.results) };
}

export function parametersOf({ prompt, request: { parameters } }: Run): Values {
  return prompt.actions.length ? { ...parameters, tools: withActionTools(prompt, parameters.tools) } : parameters;
}

/** Calls the model, and again with the results of the actions that Reins refused or ran, until there is a reply. */
export async function answer(run: Run, send?: Send): Promise<Answer> {
  const { trace, measures } = run.turn;
  const said = run.answeredCalls;
  let parameters = parametersOf(run);
  let fruitless = 0;
  let frames = 0;
  // A stream cannot take back what the model said before an action.
  let sentBefore = '';

  for (let round = 1; ; round++) {
    const draft = await checkedReply(run, parameters, send);
    frames += draft.frames;
    const raw = sentBefore + draft.raw;
    const replyWith = (text: string, toolCalls: ToolCall[]): ModelReply => ({
      model: draft.model,
      text: sentBefore + text,
      reasoning: draft.reasoning,
      toolCalls,
      frames,
      extras: draft.extras && guardExtras(run, draft.extras, sentBefore + text),
      finishReason: draft.finishReason === 'tool_calls' && !toolCalls.length ? 'stop' : draft.finishReason,
    });
    if (draft.isFallback) return { reply: replyWith(draft.text, []), raw, said };
    if (!draft.toolCalls.length) return { reply: replyWith(draft.text, []), raw, said: [...said, spoken(draft, [])] };

    const refusedBefore = measures.refusedAction?.count ?? 0;
    const { forCaller, answered, results, undo } = await gate(run, draft.toolCalls);
    const wasSent = send && !forCaller.length;
    if (answered.length) said.push(spoken({ ...draft, text: wasSent ? draft.text : '' }, answered), ...results);
    if (forCaller.length)
      return { reply: replyWith(draft.text, forCaller), raw, said: [...said, spoken(draft, forCaller)], undo };

    if (send && draft.text) {
      send({ text: '\n\n' });
      sentBefore += `${draft.text}\n\n`;
    }
    if (fruitless >= 2 || round > MOST_ROUNDS) {
      const text = preset(run, 'cannotAct');
      send?.({ text });
      return { reply: replyWith(text, []), raw, said };
    }
    if ((measures.refusedAction?.count ?? 0) - refusedBefore === answered.length) fruitless++;
    for (const message of [spoken(draft, answered), ...results]) {
      trace.messages.push(message);
      trace.origins.push('guard');
    }
    // A choice that forces a tool has been honoured once, and must not force it for ever.
    const { tool_choice: _, ...free } = parameters;
    parameters = free.tools && (fruitless >= 2 || round >= MOST_ROUNDS) ? { ...free, tool_choice: 'none' } : free;
  }
}
