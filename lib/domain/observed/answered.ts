import type { Figures } from '../metrics/tally';

/** An app has switched over once its new prompt has answered. Calls that all failed are a switch gone wrong. */
export const hasAnswered = ({ turns, ratios }: Pick<Figures, 'turns' | 'ratios'>) => turns > ratios.error.count;
