import type { Feedback } from '@/lib/adapters/database/generated/client';
import { reportedRatioOf } from '@/lib/domain/ratio/feedback';
import { appliesTo } from '@/lib/domain/ratio-definitions/catalog';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import type { LateMeasure, StoredTurn } from './late-measures';

/** The latest word, in a turn's feedback, on each event and score that a definition counts. */
export const reportedMeasures = <Turn extends StoredTurn>(
  definitions: RatioDefinition[],
  turn: Turn,
  oldestFirst: Feedback[],
) =>
  definitions.flatMap((definition): (LateMeasure & { turn: Turn })[] => {
    if (!appliesTo(definition, turn.prompt)) return [];
    const latest = oldestFirst.findLast((feedback) => reportedRatioOf(definition, feedback));
    const ratio = latest && reportedRatioOf(definition, latest);
    return ratio ? [{ turn, number: definition.number, ratio, at: latest.at }] : [];
  });
