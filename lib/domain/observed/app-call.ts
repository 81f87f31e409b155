import type { Trace } from '../conversation/turn';

/** What the trace of a passed-through turn keeps of the call itself. It expires and is erased with the rest. */
export type AppCall = {
  /** The start of its system prompt. */
  opening: string;
  api: 'chat' | 'responses' | 'messages';
  /** How the model was asked to answer, in the terms of Chat Completions. */
  settings: Record<string, unknown>;
  /** The names of the other fields that it sent, such as `tools`. */
  others: string[];
};

export type AppTrace = Trace & { app?: AppCall };

export const OPENING_CHARACTERS = 160;

/** Those that are the same for every customer. Any other field stays with the app, which goes on sending it. */
const SETTINGS = new Set(
  `temperature top_p top_k max_tokens max_completion_tokens reasoning_effort frequency_penalty presence_penalty
  repetition_penalty seed stop verbosity enable_thinking`.split(/\s+/),
);
const MOST_OTHERS = 20;

export function splitParameters(parameters: Record<string, unknown>): Pick<AppCall, 'settings' | 'others'> {
  const given = Object.entries(parameters).filter(([, value]) => value != null);
  const isSetting = ([name, value]: [string, unknown]) => SETTINGS.has(name) && JSON.stringify(value).length <= 200;
  const others = given.filter((field) => !isSetting(field)).slice(0, MOST_OTHERS);
  return { settings: Object.fromEntries(given.filter(isSetting)), others: others.map(([name]) => name.slice(0, 64)) };
}
