import { z } from 'zod';
import { Moment } from '@/lib/control/base/paging';
import { Pin } from '@/lib/domain/release/changes';
import { type NextStep, STEP_NAMES } from '@/lib/domain/release/next-step';
import { Plan, PlanChoice } from '@/lib/domain/release/plan';
import { Policy, SignerRole } from '@/lib/domain/release/policy';
import { MotionKind, MotionState } from '@/lib/domain/release/ruling';
import { STATES } from '@/lib/domain/release/state';
import { SandboxStatus } from './sandbox-status';

const Someone = z.object({ id: z.string(), name: z.string() });
const CodedMessage = z.object({ code: z.string(), message: z.string() });
const Other = z.object({ id: z.string(), number: z.int(), bundle: z.string() });
const Pinned = Pin.pick({ fingerprint: true, revision: true }).nullable();

export const ReleaseSummary = z.object({
  id: z.string(),
  number: z.int(),
  prompt: z.string(),
  environment: z.string(),
  state: z.enum(STATES),
  bundle: z.string(),
  percent: z.number(),
  paused: z.boolean(),
  note: z.string().nullable(),
  openedBy: Someone,
  openedAt: Moment,
  startedAt: Moment.nullable(),
  liveAt: Moment.nullable(),
  endedAt: Moment.nullable(),
  verdict: z
    .object({
      do: z.enum(['continue', 'advance', 'hold', 'undecided', 'promote', 'rollback', 'alarm']),
      message: z.string(),
    })
    .nullable()
    .describe('What Reins last made of the canary, or of the day after it'),
  next: z
    .object({
      step: z.enum(Object.keys(STEP_NAMES) as NextStep['step'][]),
      message: z.string(),
      who: z.array(Someone),
      mine: z.boolean().describe('The caller can take this step'),
    })
    .nullable(),
});

export const ReleaseView = ReleaseSummary.extend({
  digest: z.string().describe('What a signature covers: the bundle, the baseline, the report, the plan and the policy'),
  blockers: z.array(CodedMessage),
  warnings: z.array(
    CodedMessage.extend({ ratio: z.string().optional().describe('The id of the own ratio that it is about') }),
  ),
  baseline: Other.nullable().describe('The live release that this one is compared with'),
  replaces: Other.nullable().describe(
    'The running canary that starting this release, or rolling it back once live, would close',
  ),
  overtakenBy: Other.extend({ state: z.enum(STATES) })
    .nullable()
    .describe('The later release that takes the place of this one in review'),
  returnsTo: Other.nullable().describe('The release that would serve after a rollback'),
  changes: z.array(
    z.object({
      kind: Pin.shape.kind,
      id: z.string(),
      from: Pinned,
      to: Pinned,
      authors: z.array(Someone.extend({ edits: z.int(), lastAt: Moment })),
      rolledBackBefore: z.boolean(),
    }),
  ),
  authors: z.array(Someone),
  signatures: z.array(
    Someone.extend({
      as: SignerRole,
      at: Moment,
      reason: z.string().nullable(),
      valid: z.boolean(),
      isAuthor: z.boolean(),
    }),
  ),
  signAs: z.array(SignerRole).describe("The roles in which the caller's signature is needed"),
  admittedBy: Someone.nullable(),
  motions: z
    .array(z.object({ id: z.string(), number: z.int(), kind: MotionKind, state: MotionState }))
    .describe("The committee's motions on this bundle in this environment, newest first"),
  emergency: z.string().nullable().describe('Why an admin put it live past its policy'),
  promotedFrom: Other.extend({ environment: z.string() }).nullable(),
  policy: Policy,
  justMe: z.boolean(),
  plan: Plan,
  choice: PlanChoice.nullable(),
  shares: z.array(z.object({ at: z.number(), percent: z.number() })),
  watchedUntil: Moment.nullable().describe('The end of the watch that follows promotion'),
  testers: z.array(z.string()),
  sandbox: SandboxStatus,
});
export type ReleaseView = z.output<typeof ReleaseView>;

export const startFields = {
  digest: z.string().optional().describe('The digest that you read. If it has changed, nothing starts.'),
  replace: z.boolean().default(false).describe('Close the canary that is still running'),
};
