import { z } from 'zod';

export const Stage = z.enum(['editing', 'sandbox', 'signing', 'waiting', 'canary']);
export type Stage = z.infer<typeof Stage>;
export type Stages = Record<Stage, number>;

export const byStage = (of: (stage: Stage) => number) =>
  Object.fromEntries(Stage.options.map((stage) => [stage, of(stage)])) as Stages;

/** The milliseconds in each stage, given when each ended. One that was skipped takes none, so they add up. */
export function stagesOf(firstEdit: Date, ends: Record<Stage, Date | null> & { canary: Date }): Stages {
  let reached = Math.min(+firstEdit, +ends.canary);
  return byStage((stage) => {
    const from = reached;
    reached = Math.max(from, Math.min(Number(ends[stage]), +ends.canary));
    return reached - from;
  });
}
