import { z } from 'zod';
import { requirePermission } from '@/lib/control/base/access/authorize';
import { operation } from '@/lib/control/base/operation';
import { draftBundle, loadSavedPrompt } from '@/lib/control/core/bundles/build';
import { resolveBundle, SimulatedTurnView, viewSimulatedTurn } from '@/lib/control/core/playground/operations';
import { simulateTurn } from '@/lib/control/core/playground/simulate';
import { type SourcedMessage, textOf } from '@/lib/domain/conversation/message';
import { isShortened } from '@/lib/domain/conversation/shortened-trace';
import type { Trace } from '@/lib/domain/conversation/turn';
import { systemMessagesOf } from '@/lib/domain/observed/pattern';
import { Problem } from '@/lib/domain/problem';
import { findAdopted } from './adopted';
import { findTurn } from './operations';

/** What the app sent, without what the bundle added. */
function requestMessagesOf({ messages, origins, question }: Trace): SourcedMessage[] {
  const sent = messages.flatMap((message, at): SourcedMessage[] => {
    const origin = origins[at];
    if (origin === 'caller' || origin === 'history' || origin === 'customer') return [message];
    if (origin === 'summary') return [{ ...message, source: 'generated' }];
    if (origin !== 'reference') return [];
    const [, ...references] = textOf(message).split('\n<reference>');
    // A reported turn keeps them as the app sent them.
    if (references.length === 0) return [{ ...message, source: 'retrieved' }];
    return references.map((text) => ({
      role: 'user',
      content: text.replace(/<\/reference>$/, ''),
      source: 'retrieved',
    }));
  });
  // A turn that a guard ended early was never woven.
  return messages.length === 0 && question ? [{ role: 'user', content: question }] : sent;
}

export const replayTurn = operation({
  name: 'turns.replay',
  summary: 'Ask a draft what this turn asked. Nothing is recorded, and actions are dry runs.',
  route: 'POST /turns/{requestId}/replay',
  permission: 'conversation:read',
  input: z.object({
    requestId: z.string(),
    prompt: z
      .string()
      .optional()
      .describe("A saved prompt to ask. By default the turn's own, or the one adopted from it."),
    source: z.string().optional().describe('The text of a prompt file. By default, what is saved now.'),
  }),
  output: SimulatedTurnView.extend({ bundle: z.string() }),
  async handler({ requestId, source, prompt: named }, context) {
    requirePermission(context.actor, 'playground:run');
    const { db, project } = context;
    const turn = await findTurn(context, requestId);
    const { trace, environment, user, conversation, channel } = turn;
    if (isShortened(trace))
      throw new Problem(409, 'nothing_to_replay', {
        cause: {
          en: "This turn's trace was shortened, and does not hold all that was asked.",
          zh: '这个轮次的记录已被精简，没有保存完整的提问，无法重放。',
        },
      });
    if (!trace.question && trace.messages.length === 0)
      throw new Problem(409, 'nothing_to_replay', {
        cause: { en: 'This turn holds no question to ask again.', zh: '这个轮次没有可以重放的提问。' },
      });
    const adopted = turn.bundle ? undefined : await findAdopted(context, turn);
    const prompt = named ?? adopted?.prompt ?? (turn.bundle && turn.prompt);
    if (!prompt && source === undefined)
      throw new Problem(409, 'nothing_to_replay', {
        cause: {
          en: 'This turn was passed through, so it has no prompt of its own.',
          zh: '这个轮次是直通调用，没有对应的提示词。',
        },
        fix: {
          en: 'Name a "prompt" to ask, or adopt the one that the app sent.',
          zh: '请用 prompt 指定一个提示词，或先接管应用的提示词。',
        },
      });
    const bundle =
      source === undefined
        ? await draftBundle(context, project, await loadSavedPrompt(db, project, prompt))
        : await resolveBundle({ source }, context);
    const sent = requestMessagesOf(trace);
    // In a turn that was passed through, these were the prompt.
    const replaced = new Set(turn.bundle ? [] : systemMessagesOf(sent));
    const simulated = await simulateTurn(context, {
      project,
      environment,
      bundle,
      user: user ?? undefined,
      conversation: conversation ?? undefined,
      channel: channel || undefined,
      scenario: 'replay',
      messages: sent.filter((message) => !replaced.has(message)),
      input: adopted?.input ?? trace.input,
      facts: trace.facts,
    });
    return viewSimulatedTurn(simulated, context);
  },
});
