/** Past some depth, JSON that parses can no longer be written out or checked. */
export function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value))
    if (nestsDeeperThan(inner, levels - 1)) return true;
  return false;
}
