import type { Bundle } from '@/lib/domain/bundle/bundle';
import { textValuesOf } from '@/lib/domain/contract/json';
import type { ChatMessage, ChatToolCall } from '@/lib/domain/conversation/message';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Action } from '@/lib/domain/prompt/sections/actions';
import type { Prohibited } from '@/lib/domain/prompt/sections/safety';
import { checkFacts, parseArguments, type Refused } from '../actions/check';
import { idempotencyScopeOf } from '../actions/idempotency';
import { outcomeResult, refusalResult } from '../actions/tool-results';
import { maskedMessages } from '../guards/personal-data';
import { outputListsOf } from '../guards/prohibited-words';
import { pluginVerdict } from '../plugins/hooks';
import type { PlannedStep } from '../ports/actions';
import type { Values } from '../turn/request';
import { type AssignedTurn, type TurnIo, turnContextOf } from './assign';
import type { DraftCall } from './call-model';
import type { CheckedInput } from './check-input';

const MOST_CALLS = 32;

export type GatedActions = Readonly<{
  /** The caller's to run. */
  forCaller: ChatToolCall[];
  /** Refused, or run by Reins. The model is given `results`, one for each. */
  answered: ChatToolCall[];
  results: ChatMessage[];
  refused: number;
  /** Frees the claims of `forCaller`, if the turn fails before the caller has seen them. */
  undo(): Promise<void>;
}>;

type Tool = { function?: { name?: string; description?: string; parameters?: unknown } } | null;
const listOf = (tools: unknown): Tool[] => (Array.isArray(tools) ? tools : []);
const toolNamed = (tools: unknown, name: string) => listOf(tools).find((tool) => tool?.function?.name === name);

/** The parameters, with the prompt's actions among the caller's tools. Where both have a name, what the prompt says wins. */
export function withActionTools({ actions }: Prompt, asked: Values): Values {
  if (!actions.length) return asked;
  const offered = actions.map(({ name, description, parameters }) => ({
    type: 'function',
    function: {
      parameters: { type: 'object', properties: {} },
      ...toolNamed(asked.tools, name)?.function,
      name,
      ...(description && { description }),
      ...(parameters && { parameters: { type: 'object', ...parameters.json } }),
    },
  }));
  const own = listOf(asked.tools).filter((tool) => !actions.some(({ name }) => name === tool?.function?.name));
  return { ...asked, tools: [...offered, ...own] };
}

const planOf = ({ steps }: Action, prompt: Prompt, bundle: Bundle): PlannedStep[] =>
  steps.map((step) => {
    const fingerprint = step.plugin && bundle.lock.plugins?.[step.plugin];
    const { settings } = prompt.plugins.find(({ use }) => use === step.plugin) ?? {};
    return fingerprint ? { ...step, pinned: { fingerprint, settings } } : step;
  });

type Decision = { id: string; args: object } | Refused;

/** Arguments can reach a customer too. Masking would change what is done, so the model is asked for other words. */
function checkWords(call: ChatToolCall, outputLists: Prohibited[]): Refused | undefined {
  const [hit] = outputLists.flatMap(({ list }) =>
    textValuesOf(call.function.arguments).flatMap((text) => list.find(text)),
  );
  return hit && { refused: 'bad_arguments', detail: `They must not contain "${hit.word}".` };
}

/** Decides each tool call in the model's order. The caller's own tools pass; nothing else outside the prompt does. */
export async function gateActions(
  { ports, log }: TurnIo,
  turn: AssignedTurn,
  input: CheckedInput,
  { scope, hooks }: Pick<DraftCall, 'scope' | 'hooks'>,
  calls: ChatToolCall[],
): Promise<GatedActions> {
  const { prompt } = input;
  const turnContext = turnContextOf(turn, input, scope.question);

  /** The model has judged the intent. This checks the facts, and then that it was not already done. */
  async function claim(action: Action, call: ChatToolCall): Promise<Decision> {
    const parsed = parseArguments(action, call.function.arguments);
    if ('refused' in parsed) return parsed;
    const { args } = parsed;
    const withArgs = { ...scope, args };
    const unmet = checkFacts(action, withArgs);
    if (unmet) return unmet;
    const objection = await hooks?.beforeAction(scope, action.name, args).catch(() => 'The check could not be made.');
    if (objection) return { refused: 'plugin', detail: objection };
    try {
      const once = await idempotencyScopeOf(action, withArgs, turnContext, ports);
      if ('refused' in once) return once;
      const plan = planOf(action, prompt, turn.bundle);
      const claimed = await ports.actions.claim({ turnContext, action, plan, args, once });
      return 'denied' in claimed ? { refused: claimed.denied } : { id: claimed.id, args };
    } catch {
      return { refused: 'no_database' };
    }
  }

  const forCaller: ChatToolCall[] = [];
  const answered: ChatToolCall[] = [];
  const results: ChatMessage[] = [];
  const handed: string[] = [];
  let [asked, refused] = [0, 0];
  function answer(call: ChatToolCall, content: string) {
    answered.push(call);
    results.push({ role: 'tool', tool_call_id: call.id, content });
  }

  for (const call of calls) {
    const { name } = call.function;
    const action = prompt.actions.find((candidate) => candidate.name === name);
    const prohibited = checkWords(call, outputListsOf(input.prompts));
    if (!action && !prohibited && toolNamed(turn.request.parameters.tools, name)) {
      forCaller.push(call);
      continue;
    }
    asked++;
    const decision: Decision =
      prohibited ??
      (action && asked <= MOST_CALLS
        ? await claim(action, call)
        : { refused: action ? 'too_many_calls' : 'unknown_action' });
    if ('refused' in decision) {
      refused++;
      const detail = decision.detail ? `${name}: ${decision.detail}` : name;
      log.addVerdict({ guard: 'actions', outcome: 'refuse', reason: decision.refused, detail });
      answer(call, refusalResult(decision.refused, decision.detail));
    } else if (action?.steps.length) {
      const outcome = await ports.actions.run(decision.id);
      log.addVerdict({ guard: 'actions', outcome: 'pass', reason: outcome.state, detail: name });
      for (const { plugin, name: step } of action.steps)
        if (plugin) log.addVerdict(pluginVerdict(plugin, turn.bundle, 'pass', `actions.${step}`));
      answer(call, outcomeResult(hooks ? await hooks.afterAction(scope, name, decision.args, outcome) : outcome));
    } else {
      log.addVerdict({ guard: 'actions', outcome: 'pass', reason: 'handed', detail: name });
      handed.push(decision.id);
      forCaller.push(call);
    }
  }
  if (asked) log.countActions(asked, refused);
  const undo = () => ports.actions.unclaim(handed);
  return { forCaller, answered, results: maskedMessages(input.mask, results), refused, undo };
}
