const Z = 1.96;

export type Estimate = { rate: number; low: number; high: number };

/** Wilson's 95% interval. `size` may be an effective one, and with none the rate could be anything. */
export function wilson(rate: number, size: number): Estimate {
  if (size === 0) return { rate, low: 0, high: 1 };
  const centre = (rate * size + Z ** 2 / 2) / (size + Z ** 2);
  const reach = (Z * Math.sqrt(size * rate * (1 - rate) + Z ** 2 / 4)) / (size + Z ** 2);
  return { rate, low: Math.max(0, centre - reach), high: Math.min(1, centre + reach) };
}
