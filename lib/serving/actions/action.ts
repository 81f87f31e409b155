import { z } from 'zod';

export const ActionState = z.enum([
  'handed', // to the caller, as a tool call
  'waiting', // for a person to confirm it
  'running',
  'done',
  'failed', // and waiting for a person
  'unknown', // likewise
  'rejected', // by a person, before it ran
  'dismissed', // by a person, after it failed or its outcome was unknown
  'released', // because its turn failed before the caller saw it
]);
export type ActionState = z.infer<typeof ActionState>;

export const NEEDS_A_PERSON: ActionState[] = ['waiting', 'failed', 'unknown'];

/** What a person needs in order to decide, as it was when the action was asked for. */
export type ActionContent = {
  args: Record<string, unknown>;
  question: string;
  title: string;
  description?: string;
  labels: Record<string, string>;
};

/** Each finished step's result, by its name. */
export type StepResults = Record<string, unknown>;

export const contentOf = ({ content }: { content: string }): ActionContent => JSON.parse(content);
