import { z } from 'zod';
import type { Wording } from '../wording';
import type { Pin } from './changes';

/** A `review` follows an emergency release. */
export const MotionKind = z.enum(['admission', 'choice', 'policy', 'review']);
export type MotionKind = z.infer<typeof MotionKind>;

export const MotionState = z.enum(['open', 'passed', 'rejected', 'vetoed', 'lapsed', 'withdrawn']);
export type MotionState = z.infer<typeof MotionState>;

/** Keeps a bundle from starting, whatever the policy. `versions` are those of its own that are held. */
export type Hold = { voting: boolean; message: Wording; motion: string; versions: Pin[] };

/** What a committee has made of one bundle in one environment. */
export type Ruling = {
  admitted: boolean;
  hold?: Hold;
  /** It has seats filled, so it admits by vote. */
  seated: boolean;
  motions: { id: string; number: number; kind: MotionKind; state: MotionState }[];
};

export const NO_RULING: Ruling = { admitted: false, seated: false, motions: [] };
