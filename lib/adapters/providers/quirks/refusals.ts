import type { ModelFailure } from '@/lib/runtime/model/failure';
import { usesResponses } from '../responses';
import { schemaOf, wantsJson } from '../translation';
import { type Fitted, isForced } from './fit';
import type { Quirks } from './table';

/** What a refusal shows of a model. With a `setting`, it holds only where that setting has the same value again. */
export type Finding = { quirks: Quirks; setting?: string };

/** Leaving one of these out would change what the caller gets back, or who is kept safe. */
const ESSENTIAL =
  /^(tools|tool_choice|response_format|stop|max_\w*tokens|grammar|guided_\w+|structured_outputs|safety_?settings)$/i;

/** A value outside these is the caller's mistake, of which they must hear. */
const RANGES: Record<string, [number, number]> = {
  temperature: [0, 2],
  top_p: [0, 1],
  presence_penalty: [-2, 2],
  frequency_penalty: [-2, 2],
};

/** What the other protocols call a setting. */
const ALIASES: Record<string, string> = { reasoning_effort: 'effort|thinking|reasoning' };

function isMistake(name: string, value: unknown): boolean {
  const range = Object.hasOwn(RANGES, name) && RANGES[name];
  return Boolean(range && !(typeof value === 'number' && value >= range[0] && value <= range[1]));
}

function settingNamed(said: string, { parameters }: Fitted): Finding | undefined {
  const [first] = Object.keys(parameters)
    .filter((name) => parameters[name] !== undefined && /^\w{3,64}$/.test(name) && !ESSENTIAL.test(name))
    .map((name) => {
      const spellings = [name.replaceAll('_', '[_.]?'), ...(Object.hasOwn(ALIASES, name) ? [ALIASES[name]] : [])];
      return { name, at: said.search(new RegExp(`(?<![a-z])(${spellings.join('|')})(?![a-z])`, 'i')) };
    })
    .filter(({ at }) => at >= 0)
    .sort((one, other) => one.at - other.at);
  if (first && !isMistake(first.name, parameters[first.name]))
    return { quirks: { omit: [first.name] }, setting: first.name };
}

function aboutMessages(said: string, { messages }: Fitted): Quirks | undefined {
  if (/reasoning_content/.test(said)) {
    const isWanted = /must be passed|missing|required/i.test(said);
    return { reasoningBack: isWanted ? 'always' : 'never' };
  }
  if (!messages.some(({ role }) => role === 'tool')) return;
  if (/single tool.?call/i.test(said)) return { toolMessages: 'single' };
  if (/length (of )?9/i.test(said)) return { toolMessages: 'short_ids' };
  if (/must alternate|invalid content type/i.test(said)) return { toolMessages: 'text' };
}

function aboutSettings(said: string, call: Fitted): Finding | undefined {
  const { parameters } = call;
  if (/v1\/responses|responses api/i.test(said) && !usesResponses(call))
    return { quirks: { responses: parameters.tools ? 'with_tools' : 'always' } };
  if (/max_completion_tokens/.test(said) && parameters.max_tokens != null)
    return { quirks: { limit: 'max_completion_tokens' } };
  if (/max_completion_tokens/.test(said) && /unknown|unrecognized|unsupported|extra/i.test(said))
    return { quirks: { limit: 'max_tokens' } };
  if (/tool.?choice|forc\w+ tool/i.test(said) && isForced(parameters))
    return { quirks: { forcedTools: 'never' }, setting: 'tool_choice' };
  // A schema that the caller wants enforced to the letter, and that has a fault, is the caller's to mend.
  const isStrict =
    /invalid schema/i.test(said) && JSON.stringify(parameters.response_format ?? '').includes('"strict":true');
  if (
    /response.?(format|mime)|json.?(schema|mode|object)|(output_config|text)\.format|grammar/i.test(said) &&
    wantsJson(parameters)
  )
    return isStrict
      ? undefined
      : { quirks: { json: schemaOf(parameters) ? 'object' : 'none' }, setting: 'response_format' };
  return settingNamed(said, call);
}

/** What to try next, if the refusal names something that the call can do without. */
export function readRefusal({ kind, message }: ModelFailure, call: Fitted): Finding | undefined {
  // A relay may serve a model under OpenAI's name, and only as chat completions.
  if (kind === 'not_found' && usesResponses(call)) return { quirks: { responses: 'never' } };
  if (kind !== 'rejected') return;
  const quirks = aboutMessages(message, call);
  return quirks ? { quirks } : aboutSettings(message, call);
}
