import { z } from 'zod';
import { worded } from '../parse';
import { DurationText, toMilliseconds } from '../prompt/languages/duration';

export const SignerRole = z.enum(['business', 'engineer']);
export type SignerRole = z.infer<typeof SignerRole>;

const Signers = z.int().min(0).max(10).optional();

export const PolicyDuration = DurationText.refine(
  (text) => toMilliseconds(text) >= 10 && toMilliseconds(text) <= toMilliseconds('30d'),
  worded({ en: 'Give a time between 10ms and 30d, such as 30m', zh: '请填写 10ms 到 30d 之间的时长，例如 30m' }),
);

const Steps = z
  .array(z.number().min(0.01).max(100))
  .min(1)
  .max(30)
  .refine(
    (steps) => steps.every((percent, index) => percent > (steps[index - 1] ?? 0)),
    worded({ en: 'Each step must be larger than the one before', zh: '每一步的比例必须大于前一步' }),
  );

const Canary = z.strictObject({
  steps: Steps.describe('Percentages of customers'),
  every: PolicyDuration.describe('The least time at each step'),
  look: PolicyDuration.describe('How often the evidence is checked'),
  window: PolicyDuration.describe('How long after a conversation starts its outcomes count'),
});

export const Policy = z.strictObject({
  quality: z.enum(['block', 'warn']),
  sandbox: z.enum(['required', 'optional']),
  signatures: z.strictObject({ business: Signers, engineer: Signers }),
  committee: z.enum(['new_prompts', 'never']),
  canary: Canary.nullable(),
  justMe: z.boolean().optional().describe('For a team of one: no signatures, and a release may skip the canary'),
});
export type Policy = z.infer<typeof Policy>;

export const PolicyChange = Policy.extend({ canary: Canary.partial().nullable() }).partial();
export type PolicyChange = z.infer<typeof PolicyChange>;

export const DEFAULT_CANARY = { steps: [1, 5, 20, 50], every: '30m', look: '5m', window: '10m' };

export const DEFAULT_POLICIES = {
  production: {
    quality: 'block',
    sandbox: 'required',
    signatures: { business: 1, engineer: 1 },
    committee: 'new_prompts',
    canary: DEFAULT_CANARY,
  },
  staging: { quality: 'warn', sandbox: 'optional', signatures: {}, committee: 'never', canary: null },
} satisfies Record<string, Policy>;

export const signaturesNeeded = ({ signatures }: Policy) => (signatures.business ?? 0) + (signatures.engineer ?? 0);

/** For a team of one. */
export const justMe = (policy: Policy): Policy => ({ ...policy, signatures: {}, justMe: true });

/** Fields that the change leaves out stay as they are, nested ones too. `signatures: {}` asks for none. */
export function changePolicy({ justMe: wasAlone, ...policy }: Policy, change: PolicyChange): Policy {
  const { signatures, canary, justMe: alone, ...plain } = change;
  const changed = { ...policy, ...plain };
  if (signatures) changed.signatures = Object.keys(signatures).length ? { ...policy.signatures, ...signatures } : {};
  if (canary !== undefined) changed.canary = canary && { ...(policy.canary ?? DEFAULT_CANARY), ...canary };
  if (alone ?? (wasAlone && !signaturesNeeded(changed))) return justMe(changed);
  // Leaving "just me" must not leave the environment open by accident.
  return wasAlone && !signatures ? { ...changed, signatures: DEFAULT_POLICIES.production.signatures } : changed;
}
