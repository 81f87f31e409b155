import { z } from 'zod';
import { DurationText } from '../prompt/fields';

const Signers = z.int().min(0).max(10).optional();

export const Policy = z.strictObject({
  quality: z.enum(['block', 'warn']),
  sandbox: z.enum(['required', 'optional']),
  signatures: z.strictObject({ business: Signers, engineer: Signers }),
  committee: z.enum(['new_prompts', 'never']),
  canary: z
    .strictObject({ steps: z.array(z.number()), every: DurationText, look: DurationText, window: DurationText })
    .nullable(),
});
export type Policy = z.infer<typeof Policy>;

export const DEFAULT_POLICIES = {
  production: {
    quality: 'block',
    sandbox: 'required',
    signatures: { business: 1, engineer: 1 },
    committee: 'new_prompts',
    canary: { steps: [1, 5, 20, 50], every: '30m', look: '5m', window: '10m' },
  },
  staging: { quality: 'warn', sandbox: 'optional', signatures: {}, committee: 'never', canary: null },
} satisfies Record<string, Policy>;

/** For a team of one. */
export const justMe = (policy: Policy): Policy => ({ ...policy, signatures: {} });
