import type { Wording } from '../wording';

/** Where the calls go that have no system prompt, and those that came when a project had all the groups it may have. */
export const NO_SYSTEM_PROMPT = 'app~none';
export const UNGROUPED = 'app~other';

export const observedId = (number: number) => `app~${number}`;

export const numberOfObserved = (id: string) => Number(id.match(/^app~([1-9]\d{0,8})$/)?.[1]) || undefined;

/** Whether a turn's `prompt` names a group of passed-through calls, and not a saved prompt. */
export const isObservedPrompt = (id: string) => /^app~(?:\d+|none|other)$/.test(id);

/** What people call a turn's `prompt`. It quotes no call, so anybody may see it. */
export function promptWording(id: string): Wording {
  if (!isObservedPrompt(id)) return { en: id, zh: id };
  if (id === NO_SYSTEM_PROMPT) return { en: 'App calls with no system prompt', zh: '无系统提示词的应用调用' };
  if (id === UNGROUPED) return { en: 'Other app prompts', zh: '其他应用提示词' };
  const number = id.slice(id.indexOf('~') + 1);
  return { en: `App prompt ${number}`, zh: `应用提示词 ${number}` };
}
