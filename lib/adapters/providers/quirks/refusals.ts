import type { ModelFailure } from '@/lib/runtime/model/failure';
import { asksForJson, responseSchemaOf } from '../parameters';
import { asObject } from '../untyped-json';
import { type Fitted, isToolForced, usesResponses } from './fit';
import type { Quirks } from './table';

const LONGEST_READ = 1000;

/** Leaving one of these out would change what the caller gets back, or who is kept safe. */
const ESSENTIAL =
  /^(tools|tool_choice|response_format|stop|(top_)?logprobs|max_\w*tokens|grammar|guided_\w+|structured_outputs|safety_?settings)$/i;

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

function settingNamed(said: string, { parameters }: Fitted): Quirks | undefined {
  const [first] = Object.keys(parameters)
    .filter((name) => parameters[name] !== undefined && /^\w{3,64}$/.test(name) && !ESSENTIAL.test(name))
    .map((name) => {
      const spellings = [name.replaceAll('_', '[_.]?'), ...(Object.hasOwn(ALIASES, name) ? [ALIASES[name]] : [])];
      return { name, at: said.search(new RegExp(`(?<![a-z])(${spellings.join('|')})(?![a-z])`, 'i')) };
    })
    .filter(({ at }) => at >= 0)
    .sort((one, other) => one.at - other.at);
  if (first && !isMistake(first.name, parameters[first.name])) return { omit: [first.name] };
}

function aboutMessages(said: string, { messages, quirks }: Fitted): Quirks | undefined {
  if (/reasoning_content/.test(said)) {
    const lacksIt = messages.some(({ role, reasoning_content }) => role === 'assistant' && reasoning_content == null);
    const isUnwanted = /unsupported|not (supported|permitted|allowed)|unknown|extra/i.test(said);
    return { reasoningBack: lacksIt && (!isUnwanted || quirks.reasoningBack === 'never') ? 'always' : 'never' };
  }
  if (!messages.some(({ role }) => role === 'tool')) return;
  if (/single tool.?call/i.test(said)) return { toolMessages: 'single' };
  if (/length (of )?9/i.test(said)) return { toolMessages: 'short_ids' };
  // Gemma's words for a call that has no text. Any other content that is not text would be lost.
  const isAllText = messages.every(({ content }) => !Array.isArray(content) || content.every(({ text }) => text));
  if (isAllText && /must alternate|invalid content type/i.test(said)) return { toolMessages: 'text' };
}

function aboutProtocol(said: string, call: Fitted): Quirks | undefined {
  if (/v1\/responses|responses api/i.test(said) && !usesResponses(call))
    return call.quirks.responses === 'never'
      ? { needs: { reasoning_effort: 'none' }, efforts: undefined }
      : { responses: 'always' };
  if (!/max_completion_tokens/.test(said)) return;
  if (call.parameters.max_tokens != null) return { limit: 'max_completion_tokens' };
  if (/unknown|unrecognized|unsupported|extra/i.test(said)) return { limit: 'max_tokens' };
}

function aboutOutput(said: string, { parameters }: Fitted): Quirks | undefined {
  if (/tool.?choice|forc\w+ tool/i.test(said) && isToolForced(parameters)) return { forcedTools: 'never' };
  const isAboutJson =
    /response.?(format|mime)|json.?(schema|mode|object)|structured.output|(output_config|text)\.format|grammar/i;
  if (!isAboutJson.test(said) || !asksForJson(parameters)) return;
  // These the caller must mend: a faulty schema that is to be enforced to the letter, and JSON that nobody asked the model for.
  const isStrict = asObject(asObject(parameters.response_format).json_schema).strict === true;
  if ((isStrict && /invalid schema/i.test(said)) || /contain the word/i.test(said)) return;
  return { json: responseSchemaOf(parameters) ? 'object' : 'none' };
}

/** What to try next, if the call can do without what was refused. */
export function readRefusal({ kind, message }: ModelFailure, call: Fitted): Quirks | undefined {
  if (kind !== 'rejected' && kind !== 'not_found') return;
  const said = message.slice(0, LONGEST_READ);
  const named =
    kind === 'rejected' &&
    (aboutMessages(said, call) ?? aboutProtocol(said, call) ?? aboutOutput(said, call) ?? settingNamed(said, call));
  if (named) return named;
  // What Reins chose by itself is taken back whatever the words. A relay may serve any model as chat completions only.
  if (kind === 'rejected' && call.addsSchema) return { json: 'none' };
  if (usesResponses(call) && (kind === 'not_found' || call.quirks.responses === 'with_tools'))
    return { responses: 'never' };
}
