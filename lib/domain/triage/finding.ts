import { z } from 'zod';
import type { Wording } from '../wording';

/** `possible`: something is off here, but the evidence does not tie it to the symptom. */
export const Verdict = z.enum(['cause', 'possible', 'clear']);
export type Verdict = z.infer<typeof Verdict>;

/** One fact, what it makes of its layer, and what to do if it is the cause. */
export type Finding = { verdict: Verdict; text: Wording; fix?: Wording };

export const found = (verdict: Verdict, en: string, zh: string, fix?: Wording): Finding => ({
  verdict,
  text: { en, zh },
  fix,
});
