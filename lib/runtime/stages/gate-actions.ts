import { piecesOf } from '@/lib/domain/contract/json';
import type { Message, ToolCall } from '@/lib/domain/conversation/message';
import type { Prompt } from '@/lib/domain/prompt/schema';
import type { Action } from '@/lib/domain/prompt/sections/actions';
import type { Prohibited } from '@/lib/domain/prompt/sections/safety';
import type { Ratio } from '@/lib/domain/ratio/ratio';
import { checkFacts, parseArguments, type Refused } from '../actions/check';
import { outcomeNote, refusalNote } from '../actions/notes';
import { onceOf } from '../actions/once';
import { type HookContext, type PluginHooks, pluginHooks, pluginVerdict } from '../plugins/hooks';
import type { PlannedStep } from '../ports/actions';

const MOST_CALLS = 32;

/** `callerTools` are the request's own `tools`. */
export type GateContext = HookContext & { callerTools?: unknown; outputLists: Prohibited[] };

export type Gated = {
  /** The caller's to run. */
  forCaller: ToolCall[];
  /** Refused, or run by Reins. The model is given `results`, one for each. */
  answered: ToolCall[];
  results: Message[];
  /** This round's share of the refused-action ratio. */
  measure?: Ratio;
  /** Frees the claims of `forCaller`, if the turn fails before the caller has seen them. */
  undo(): Promise<void>;
};

type Tool = { function?: { name?: string; description?: string; parameters?: unknown } } | null;
const listOf = (tools: unknown): Tool[] => (Array.isArray(tools) ? tools : []);
const toolNamed = (tools: unknown, name: string) => listOf(tools).find((tool) => tool?.function?.name === name);

/** The caller's tools and the prompt's actions. Where both have a name, what the prompt says wins. */
export function withActionTools({ actions }: Prompt, callerTools?: unknown): unknown[] | undefined {
  const offered = actions.map(({ name, description, parameters }) => ({
    type: 'function',
    function: {
      parameters: { type: 'object', properties: {} },
      ...toolNamed(callerTools, name)?.function,
      name,
      ...(description && { description }),
      ...(parameters && { parameters: { type: 'object', ...parameters.json } }),
    },
  }));
  const own = listOf(callerTools).filter((tool) => !actions.some(({ name }) => name === tool?.function?.name));
  return offered.length + own.length ? [...offered, ...own] : undefined;
}

const planOf = ({ steps }: Action, { prompt, bundle }: GateContext): PlannedStep[] =>
  steps.map((step) => {
    const fingerprint = step.plugin && bundle.lock.plugins?.[step.plugin];
    const { settings } = prompt.plugins.find(({ use }) => use === step.plugin) ?? {};
    return fingerprint ? { ...step, pinned: { fingerprint, settings } } : step;
  });

type Decision = { id: string; args: object } | Refused;

/** Arguments can reach a customer too. Masking would change what is done, so the model is asked for other words. */
function checkWords(call: ToolCall, { outputLists }: GateContext): Refused | undefined {
  const [hit] = outputLists.flatMap(({ list }) => piecesOf(call.function.arguments).flatMap((text) => list.find(text)));
  return hit && { refused: 'bad_arguments', detail: `They must not contain "${hit.word}".` };
}

/** The model has judged the intent. This checks the facts, and then that it was not already done. */
async function claim(action: Action, call: ToolCall, context: GateContext, hooks: PluginHooks): Promise<Decision> {
  const { ports, occasion } = context;
  const parsed = parseArguments(action, call.function.arguments);
  if ('refused' in parsed) return parsed;
  const { args } = parsed;
  const scope = { ...context.scope, args };
  const unmet = checkFacts(action, scope);
  if (unmet) return unmet;
  const objection = await hooks.beforeAction(action.name, args).catch(() => 'The check could not be made.');
  if (objection) return { refused: 'plugin', detail: objection };
  try {
    const once = await onceOf(action, scope, occasion, ports);
    if ('refused' in once) return once;
    const claimed = await ports.actions.claim({ occasion, action, plan: planOf(action, context), args, once });
    return 'denied' in claimed ? { refused: claimed.denied } : { id: claimed.id, args };
  } catch {
    return { refused: 'no_database' };
  }
}

/** Decides each tool call in the model's order. The caller's own tools pass; nothing else outside the prompt does. */
export async function gateActions(calls: ToolCall[], context: GateContext): Promise<Gated> {
  const { ports, prompt, verdicts } = context;
  const hooks = await pluginHooks(context);
  const handed: string[] = [];
  const gated: Gated = { forCaller: [], answered: [], results: [], undo: () => ports.actions.unclaim(handed) };
  let [asked, refused] = [0, 0];
  function answer(call: ToolCall, content: string) {
    gated.answered.push(call);
    gated.results.push({ role: 'tool', tool_call_id: call.id, content });
  }

  for (const call of calls) {
    const { name } = call.function;
    const action = prompt.actions.find((candidate) => candidate.name === name);
    const prohibited = checkWords(call, context);
    if (!action && !prohibited && toolNamed(context.callerTools, name)) {
      gated.forCaller.push(call);
      continue;
    }
    asked++;
    const decision: Decision =
      prohibited ??
      (action && asked <= MOST_CALLS
        ? await claim(action, call, context, hooks)
        : { refused: action ? 'too_many_calls' : 'unknown_action' });
    if ('refused' in decision) {
      refused++;
      const detail = decision.detail ? `${name}: ${decision.detail}` : name;
      verdicts.push({ guard: 'actions', outcome: 'refuse', reason: decision.refused, detail });
      answer(call, refusalNote(decision.refused, decision.detail));
    } else if (action?.steps.length) {
      const outcome = await ports.actions.run(decision.id);
      verdicts.push({ guard: 'actions', outcome: 'pass', reason: outcome.state, detail: name });
      for (const { plugin, name: step } of action.steps)
        if (plugin) verdicts.push(pluginVerdict(plugin, context.bundle, 'pass', `actions.${step}`));
      answer(call, outcomeNote(await hooks.afterAction(name, decision.args, outcome)));
    } else {
      verdicts.push({ guard: 'actions', outcome: 'pass', reason: 'handed', detail: name });
      handed.push(decision.id);
      gated.forCaller.push(call);
    }
  }
  if (asked) gated.measure = { count: refused, total: asked, countBeforeGuards: refused };
  return gated;
}
