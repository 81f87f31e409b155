import type { Context } from '@/lib/control/base/operation';
import type { Trace } from '@/lib/domain/conversation/turn';
import { numberOfObserved } from '@/lib/domain/observed/ids';
import { systemPromptOf } from '@/lib/domain/observed/pattern';
import { partsOf } from '@/lib/domain/observed/prompt-file';
import { valuesIn } from '@/lib/domain/observed/template';
import { loadPrompt } from '@/lib/serving/bundles/versions';
import { task } from '@/lib/serving/platform/background';

export const readAdoptedValues = task({
  name: 'turns.adoptedValues',
  run: async ({ project, fingerprint, text }: { project: string; fingerprint: string; text: string }, db) =>
    valuesIn(partsOf((await loadPrompt(db, project, fingerprint)).messages), text),
});

/** What a passed-through turn's system prompt was adopted as, and the `input` that the app would now send for it. */
export async function findAdopted(context: Context, turn: { prompt: string; trace: Trace }) {
  const { db, project } = context;
  const group = numberOfObserved(turn.prompt);
  const found = group ? await db.observedPrompt.findFirst({ where: { project, number: group } }) : null;
  if (!found?.adoptedAs || !found.adoptedRevision) return;
  const prompt = found.adoptedAs;
  const revision = await db.promptRevision.findFirst({ where: { project, prompt, number: found.adoptedRevision } });
  if (!revision) return;
  const text = systemPromptOf(turn.trace.messages);
  const input = await context.offload(readAdoptedValues, { project, fingerprint: revision.fingerprint, text });
  return { prompt, input };
}
