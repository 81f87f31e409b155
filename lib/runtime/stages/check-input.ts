import { decisionsNote } from '../actions/notes';
import { gatherContext, lookUpUser } from '../context/gather';
import { mustBePlain } from '../guards/emoji';
import { checkInputSchema } from '../guards/input-schema';
import { classify, maskedText, maskNumbers, refuseWords } from '../guards/safety';
import { searchArchive } from '../memory/archive';
import { pluginHooks } from '../plugins/hooks';
import { hookContextOf, type Run } from '../run';
import { nothingToAnswer } from '../turn/problems';
import { readMessages } from './read-messages';
import { route } from './route';
import { showReference, tell, weave } from './weave';

/** A reply that needs no model. A refused message stays out of the history, or the model would meet it next turn. */
export type Shortcut = { text: string; isRefusal: boolean };

/** Each prompt on the way checks the input by its own rules, and may hand the turn on. Returns a refusal, if any. */
async function checkAndRoute(run: Run): Promise<string | undefined> {
  for (;;) {
    const { prompt } = run;
    const { input: words, output, classifier } = prompt.safety_constraints ?? {};
    run.prompts.push(prompt);
    if (output) run.outputLists.push(output);
    run.plain ||= mustBePlain(prompt, run.request);
    maskNumbers(run);
    checkInputSchema(run);
    const refusal = (words && refuseWords(run, words)) ?? (classifier && (await classify(run, classifier)));
    if (refusal) return refusal;
    gatherContext(run);
    if (prompt.context?.user) await lookUpUser(run);
    const target = prompt.routing_rules.length ? await route(run) : undefined;
    if (!target) return;
    run.prompt = target;
  }
}

function hasSomethingToAnswer({ news, reference, conversation, history, prompt }: Run): boolean {
  const asksByItself = prompt.messages.at(-1)?.role === 'user';
  return news.length > 0 || reference.length > 0 || asksByItself || (!conversation && history.length > 0);
}

/** Everything before the model: check input, route, load history, retrieve, weave. */
export async function prepare(run: Run): Promise<Shortcut | undefined> {
  readMessages(run);
  const refusal = await checkAndRoute(run);
  if (refusal) return { text: refusal, isRefusal: true };
  if (!run.rendering && !hasSomethingToAnswer(run)) throw nothingToAnswer();

  if (run.prompt.plugins.length) run.hooks = await pluginHooks(hookContextOf(run));
  const commanded = run.hooks && !run.rendering ? await run.hooks.command() : undefined;
  if (commanded) return { text: commanded, isRefusal: false };

  await weave(run);
  const decided = decisionsNote(run.conversation);
  if (decided) tell(run, 'reference', showReference([maskedText(run, decided)]));
  const recalled = run.prompt.memory?.archive ? await searchArchive(run) : undefined;
  if (recalled) tell(run, 'reference', recalled);
  if (!run.hooks) return;
  const { notes, reply } = await run.hooks.beforeModel(run.turn.trace.messages);
  if (notes.length) tell(run, 'reference', showReference(notes.map((text) => maskedText(run, text))));
  return reply ? { text: reply, isRefusal: false } : undefined;
}
