import { z } from 'zod';

export const LeadTimeStage = z.enum(['editing', 'sandbox', 'signing', 'waiting', 'canary']);
export type LeadTimeStage = z.infer<typeof LeadTimeStage>;
export type StageDurations = Record<LeadTimeStage, number>;

export const byStage = (of: (stage: LeadTimeStage) => number) =>
  Object.fromEntries(LeadTimeStage.options.map((stage) => [stage, of(stage)])) as StageDurations;

/** In milliseconds since the epoch. `votes` are the times for which the committee had it. */
export type Milestones = Record<'editedAt' | 'openedAt' | 'startedAt' | 'liveAt', number> &
  Record<'testedAt' | 'signedAt', number[]> & { votes: [from: number, to: number][] };

/**
 * The milliseconds in each stage. The steps of a review come in any order, so each stretch goes to the step that ended
 * it, and all of a vote's to the committee. They add up to the whole.
 */
export function stagesOf(milestones: Milestones): StageDurations {
  const { editedAt, openedAt, testedAt, signedAt, votes, startedAt, liveAt } = milestones;
  const ending = (stage: LeadTimeStage, times: number[]) => times.map((at) => ({ stage, at }));
  const isOutsideVotes = (at: number) => !votes.some(([from, to]) => from < at && at <= to);
  const review = [
    ...ending('sandbox', testedAt.filter(isOutsideVotes)),
    ...ending('signing', signedAt.filter(isOutsideVotes)),
    ...ending('waiting', votes.flat()),
  ]
    .filter(({ at }) => openedAt < at && at <= startedAt)
    .sort((one, other) => one.at - other.at);
  const steps = [
    ...ending('editing', [openedAt]),
    ...review,
    ...ending('waiting', [startedAt]),
    ...ending('canary', [liveAt]),
  ];
  const stages = byStage(() => 0);
  let reached = Math.min(editedAt, openedAt);
  for (const { stage, at } of steps) {
    stages[stage] += Math.max(0, at - reached);
    reached = Math.max(reached, at);
  }
  return stages;
}
