const dot = (a: number[], b: number[]) => a.reduce((sum, value, at) => sum + value * (b[at] ?? 0), 0);

/** From 0 (the same direction) to 1 (unrelated, or opposed). */
export const cosineDistance = (a: number[], b: number[]): number =>
  Math.min(1, Math.max(0, 1 - dot(a, b) / (Math.sqrt(dot(a, a) * dot(b, b)) || 1)));
