import { jsonInstruction } from '@/lib/domain/contract/json';
import { type ChatMessage, textOf } from '@/lib/domain/conversation/message';
import type { Origin } from '@/lib/domain/conversation/turn';
import { stripEmoji } from '@/lib/domain/detectors';
import type { Prompt } from '@/lib/domain/prompt/schema';
import { describeDecisions } from '../actions/tool-results';
import { EMOJI_FREE_INSTRUCTION } from '../guards/emoji';
import { empathyInstruction } from '../guards/empathy';
import { searchArchive } from '../memory/archive';
import { showSummary } from '../memory/summary';
import type { PluginHooks } from '../plugins/hooks';
import { startOfQuestion, type TurnScope } from '../turn/dialogue';
import { pairToolCalls } from '../weave/pair-tool-calls';
import { type ShownRow, showExamples, showKnowledge, showReference } from '../weave/shown-rows';
import { NOTES_INSTRUCTION } from '../weave/tags';
import { type WovenMessages, withNote } from '../weave/woven';
import type { AssignedTurn, RenderIo } from './assign';
import type { CheckedInput } from './check-input';
import type { ShownHistory } from './load-history';
import { callerInstructions } from './read-messages';
import type { RenderedPrompt } from './render-prompt';
import type { RetrievedRows } from './retrieve';

export type WovenPrompt = Readonly<{
  messages: WovenMessages;
  scope: TurnScope;
  knowledge: ShownRow[];
  /** A plugin has answered, and no model is called. */
  pluginReply?: string;
}>;

/** Decided by the prompt and not by the turn, or the system message would change from one turn to the next. */
const expectsNotes = ({ examples, knowledge, constraints, empathy, memory, plugins }: Prompt) =>
  Boolean(examples || knowledge || constraints?.length || empathy || memory?.archive || plugins.length);

/** What Reins adds to the prompt's own instructions. `hasNotes` is for those that the prompt cannot foresee. */
function standingInstructions(prompt: Prompt, emojiFree: boolean, hasNotes: boolean): string[] {
  const contract = prompt.output_contract;
  return [
    ...(hasNotes || expectsNotes(prompt) ? [NOTES_INSTRUCTION] : []),
    ...(contract?.format === 'json' ? [jsonInstruction(contract.schema?.json)] : []),
    ...(emojiFree ? [EMOJI_FREE_INSTRUCTION] : []),
  ];
}

/** What stays the same from turn to turn comes first, so that providers' prefix caches hit. */
function withoutNotes(
  { request }: AssignedTurn,
  { prompt, emojiFree, newMessages, reference }: CheckedInput,
  { instructions, scripted }: RenderedPrompt,
  { messages: past, summary }: ShownHistory,
): WovenMessages {
  const messages: ChatMessage[] = [];
  const origins: Origin[] = [];
  function add(origin: Origin, message: ChatMessage) {
    messages.push(message);
    origins.push(origin);
  }

  for (const message of instructions) add('prompt', message);
  for (const message of callerInstructions(request.messages)) add('caller', message);
  for (const content of standingInstructions(prompt, emojiFree, reference.length > 0 || summary !== undefined))
    add('guard', { role: 'system', content });
  const dialogueAt = messages.length;
  for (const message of scripted) add('prompt', message);
  if (summary !== undefined) add('summary', { role: 'system', content: showSummary(summary) });

  const said = pairToolCalls(past.concat(newMessages));
  // Reference material may come alone, and then follows the last reply.
  const question = newMessages.length || !reference.length ? startOfQuestion(said) : said.length;
  // With no messages from the caller, a user message of the prompt's own is the question.
  const questionAt = messages.length + (said.length ? question : startOfQuestion(scripted) - scripted.length);
  said.forEach((message, at) => {
    add(message.role === 'user' && at >= question ? 'customer' : 'history', message);
  });
  return { messages, origins, dialogueAt, questionAt };
}

/** Puts together what the model is sent. */
export function weave(
  { log }: RenderIo,
  turn: AssignedTurn,
  input: CheckedInput,
  rendered: RenderedPrompt,
  history: ShownHistory,
  { examples, knowledge }: RetrievedRows,
): WovenPrompt {
  const { prompt, reference, emojiFree, mask } = input;
  const { scope, render } = rendered;
  let messages = withoutNotes(turn, input, rendered, history);
  function addNote(origin: Origin, content: string) {
    messages = withNote(messages, origin, content);
    log.report('messages', messages);
  }

  log.report('messages', messages);
  if (examples.length) addNote('example', showExamples(examples));
  if (knowledge.length) addNote('knowledge', showKnowledge(knowledge));
  if (reference.length) addNote('reference', showReference(reference.map(textOf)));
  const constraints = prompt.constraints?.filter(({ when }) => when?.holds(scope) ?? true) ?? [];
  for (const { when } of constraints)
    if (when)
      log.addVerdict({ guard: 'constraints', outcome: 'change', reason: 'condition_held', detail: when.source });
  if (constraints.length) addNote('context', constraints.map(({ text }) => render(text)).join('\n'));
  const empathy = empathyInstruction(prompt.empathy, scope, input.history);
  log.addVerdict(empathy?.verdict);
  if (empathy) addNote('guard', emojiFree ? stripEmoji(empathy.text) : empathy.text);
  const decided = describeDecisions(turn.conversation);
  if (decided) addNote('reference', showReference([mask?.(decided) ?? decided]));
  return { messages, scope, knowledge };
}

/** With the notes that must be waited for: from the customer's earlier conversations, and from plugins. */
export async function addLookups(
  { ports, log }: RenderIo,
  { conversation }: AssignedTurn,
  { prompt, mask = (text) => text }: CheckedInput,
  { messages: woven, scope, knowledge }: WovenPrompt,
  hooks: PluginHooks | undefined,
): Promise<WovenPrompt> {
  let messages = woven;
  function addReference(content: string) {
    messages = withNote(messages, 'reference', content);
    log.report('messages', messages);
  }

  const top = prompt.memory?.archive;
  if (top && conversation) {
    const recalled = searchArchive(await ports.conversations.archive(conversation), scope.question, top, mask);
    if (recalled) {
      log.addVerdict({ guard: 'memory', outcome: 'change', reason: 'archive_shown', detail: String(recalled.count) });
      addReference(recalled.text);
    }
  }
  const { notes = [], reply } = (await hooks?.beforeModel(scope, messages.messages)) ?? {};
  if (notes.length) addReference(showReference(notes.map(mask)));
  return { messages, scope, knowledge, pluginReply: reply };
}
