import { z } from 'zod';
import type { Wording } from '../wording';

/** `possible`: something is off here, but the evidence does not tie it to the symptom. */
export const TriageVerdict = z.enum(['cause', 'possible', 'clear']);
export type TriageVerdict = z.infer<typeof TriageVerdict>;

/** One fact, what it makes of its layer, and what to do if it is the cause. */
export type TriageFinding = { verdict: TriageVerdict; text: Wording; fix?: Wording };

export const findingOf = (verdict: TriageVerdict, en: string, zh: string, fix?: Wording): TriageFinding => ({
  verdict,
  text: { en, zh },
  fix,
});
