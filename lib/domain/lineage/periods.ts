/** A release's state and share from a moment on. */
export type ReleaseTransition = { release: string; at: Date; state: string; percent: number };

/** A stretch in which a release served. A live release has whatever share a canary leaves. */
type ServingPeriod = { release: string; arm: 'live' | 'canary'; percent: number; from: Date; to: Date | null };

/** The steps are in order. A release that a rollback brought back has several periods. */
export function periodsOf(steps: ReleaseTransition[]): ServingPeriod[] {
  const periods: ServingPeriod[] = [];
  const open = new Map<string, ServingPeriod>();
  for (const { release, at, state, percent } of steps) {
    const last = open.get(release);
    if (last?.arm === state && last.percent === percent) continue;
    if (last) last.to = at;
    open.delete(release);
    if (state !== 'live' && state !== 'canary') continue;
    const period: ServingPeriod = { release, arm: state, percent, from: at, to: null };
    periods.push(period);
    open.set(release, period);
  }
  return periods;
}

/** What served one prompt in one environment at a moment, the live release first, each with its share. */
export function servedAt<Found extends ServingPeriod>(periods: Found[], at: Date): Found[] {
  const then = periods.filter(({ from, to }) => from <= at && (!to || at < to));
  const canary = then.filter(({ arm }) => arm === 'canary');
  const percent = 100 - (canary[0]?.percent ?? 0);
  return [...then.filter(({ arm }) => arm === 'live').map((live) => ({ ...live, percent })), ...canary];
}
