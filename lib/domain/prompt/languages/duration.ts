import { z } from 'zod';

const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

/** "15s" or "30m", as written. */
export const DurationText = z.string().regex(/^\d+(\.\d+)?(ms|s|m|h|d)$/);

export const toMilliseconds = (duration: string): number =>
  Number.parseFloat(duration) * UNIT_MS[duration.replace(/^[\d.]+/, '') as keyof typeof UNIT_MS];

export const Duration = DurationText.transform(toMilliseconds);
