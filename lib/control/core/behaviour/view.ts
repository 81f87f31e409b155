import type { z } from 'zod';
import type { Context } from '@/lib/control/base/operation';
import { describeFigure, describeFinding, textOfFinding } from '@/lib/domain/behaviour';
import type { Illustrated } from './illustrate';
import { offerRatios } from './ratio-offer';
import type { BehaviourChanges } from './schema';

/** What a comparison gives, in no language yet. */
export type Comparison = Omit<z.input<typeof BehaviourChanges>, 'items'> & { found: Illustrated[] };

export async function viewComparison<Given extends Comparison>(context: Context, prompt: string, comparison: Given) {
  const { locale } = context;
  const { found, ...rest } = comparison;
  const offerFor = await offerRatios(context, prompt);
  const items = found.map(({ finding, figureExamples, caution, isFromTurns, isKey, ...shown }) => ({
    ...finding,
    ...shown,
    text: textOfFinding(finding),
    sentence: describeFinding(finding)[locale],
    figures: (finding.kind === 'figure' ? finding.figures : []).map((figure, at) => ({
      ...figure,
      sentence: describeFigure(figure)[locale],
      examples: figureExamples[at] ?? [],
    })),
    ratio: offerFor({ finding, caution, isFromTurns, isKey }),
  }));
  return { ...rest, items };
}
