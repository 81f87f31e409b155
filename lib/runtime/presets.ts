import type { Wording } from '@/lib/domain/wording';
import type { Run } from './run';

/** What the customer is told when the prompt sets no words of its own. */
const PRESETS = {
  acknowledged: { en: 'OK.', zh: '好的。' },
  cannotAct: { en: "Sorry, I can't do that right now.", zh: '抱歉，这件事我现在无法为您办理。' },
} satisfies Record<string, Wording>;

/** In the language that the customer wrote in. */
export const wordedFor = ({ turn }: Run, wording: Wording): string =>
  wording[/\p{sc=Han}/u.test(turn.trace.question) ? 'zh' : 'en'];

export const preset = (run: Run, name: keyof typeof PRESETS): string => wordedFor(run, PRESETS[name]);
