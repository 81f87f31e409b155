import type { Prompt } from '@/lib/domain/prompt/schema';
import { ratioOfOneTurn } from '@/lib/domain/ratio/ratio';
import { withContext, withUser } from '../context/gather';
import { INPUT_GUARDS, OUTPUT_GUARDS } from '../guards';
import { mustBeEmojiFree } from '../guards/emoji';
import { maskOf } from '../guards/personal-data';
import type { Mask, ReplyFilter } from '../guards/types';
import { type CustomerInput, type TurnScope, withQuestion } from '../turn/dialogue';
import { nothingToAnswer } from '../turn/problems';
import type { AssignedTurn, RenderIo } from './assign';
import { readMessages, scopeOf } from './read-messages';

export type CheckedInput = CustomerInput &
  Readonly<{
    /** The prompt that answers. */
    prompt: Prompt;
    /** Every prompt on the route, that one last. The safety constraints of each apply. */
    prompts: readonly Prompt[];
    scope: TurnScope;
    /** True where this conversation may not use emoji. */
    emojiFree: boolean;
    mask?: Mask;
    replyFilters: readonly ReplyFilter[];
    /** A guard's reply, for which no model is asked. */
    refusal?: string;
    /** It is returned and not thrown, so that a failed turn too is recorded masked, and with its route. */
    failure?: { error: unknown };
  }>;

/** A filter that several prompts ask for runs once. */
function replyFiltersFor(prompts: readonly Prompt[], emojiFree: boolean): ReplyFilter[] {
  const filters: ReplyFilter[] = [];
  for (const guard of OUTPUT_GUARDS)
    for (const prompt of prompts) {
      const filter = guard(prompt, { emojiFree });
      if (filter && !filters.includes(filter)) filters.push(filter);
    }
  return filters;
}

/** Runs one prompt's input guards, and gathers its context. `routed` is the result of the prompt before. Never rejects. */
export async function checkInput(
  { ports, log, models }: RenderIo,
  turn: AssignedTurn,
  prompt: Prompt,
  routed?: CheckedInput,
): Promise<CheckedInput> {
  const { request, conversation } = turn;
  const prompts = routed ? [...routed.prompts, prompt] : [prompt];
  const mask = maskOf(prompts);
  // A chain may hold turns that were passed through, and a call may add history to it, or stand in for it in an outage.
  const isHistoryScreened = Boolean(conversation && !conversation.degraded && !request.chain?.branch);
  const context = { prompt, mask, isHistoryScreened, models };
  let input = routed ?? readMessages(request, conversation, log);
  let scope = routed?.scope ?? scopeOf(request);
  let refusal: string | undefined;
  let failure: CheckedInput['failure'];
  try {
    for (const guard of INPUT_GUARDS) {
      const pending = guard(input, context);
      const result = pending instanceof Promise ? await pending : pending;
      if (!result) continue;
      log.addVerdict(result.verdict);
      if (result.changes) input = { ...input, ...result.changes };
      if (result.isError) log.measure('error', ratioOfOneTurn(true));
      if (result.problem) throw result.problem;
      refusal = result.refusal;
      if (refusal) break;
    }
    scope = withQuestion({ ...scope, input: input.values }, input.question);
    if (!refusal) scope = withContext(ports, turn, prompt, scope);
    if (!refusal && prompt.context?.user) scope = await withUser(ports.context, request, prompt, scope, log);
  } catch (error) {
    failure = { error };
  }
  const emojiFree = routed?.emojiFree || mustBeEmojiFree(prompt, request);
  const replyFilters = replyFiltersFor(prompts, emojiFree);
  // Spreading into a larger object is many times slower.
  return Object.assign({}, input, { prompt, prompts, scope, emojiFree, mask, replyFilters, refusal, failure });
}

export function requireSomethingToAnswer({ conversation }: AssignedTurn, input: CheckedInput) {
  const { newMessages, reference, history, prompt } = input;
  const asksByItself = prompt.messages.at(-1)?.role === 'user';
  if (!newMessages.length && !reference.length && !asksByItself && (conversation || !history.length))
    throw nothingToAnswer();
}
