import { hrefTo, type Item } from '../api';

export type ListedTurn = Item<'GET /turns'>;

/** `search` is the list's filters, for the way back. */
export const turnHref = (requestId: string, search: string) => hrefTo('/turns', requestId) + (search && `?${search}`);
export const traceHref = (traceId: string, search: string) =>
  hrefTo('/turns/traces', traceId) + (search && `?${search}`);

/**
 * A trace's turns, given newest first, in the order of their start. `appMs` is the time before a step in which no turn
 * was under way, so steps that overlap count once.
 */
export function timelineOf(turns: ListedTurn[]) {
  const origin = Date.parse(turns.at(-1)?.startedAt ?? '');
  let totalMs = 0;
  const steps = turns.toReversed().map((turn) => {
    const startMs = Date.parse(turn.startedAt) - origin;
    const appMs = Math.max(0, startMs - totalMs);
    totalMs = Math.max(totalMs, startMs + turn.latencyMs);
    return { turn, startMs, appMs };
  });
  const costs = turns.flatMap(({ cost }) => cost ?? []);
  return {
    steps,
    totalMs,
    appMs: steps.reduce((sum, { appMs }) => sum + appMs, 0),
    cost: costs.length ? costs.reduce((sum, cost) => sum + cost) : undefined,
    unpriced: turns.filter(({ cost, error, model }) => cost === null && model && !error).length,
  };
}
export type Timeline = ReturnType<typeof timelineOf>;

/** One row of the list: a turn, or those of one trace, newest first. */
export type TurnRow = { latest: ListedTurn; turns: ListedTurn[] };

export function rowsOf(turns: ListedTurn[]): TurnRow[] {
  const rows = new Map<string, TurnRow>();
  for (const turn of turns) {
    const key = turn.traceId ?? turn.requestId;
    const row = rows.get(key) ?? { latest: turn, turns: [] };
    row.turns.push(turn);
    rows.set(key, row);
  }
  return [...rows.values()];
}

export const rowHref = ({ latest: { requestId, traceId }, turns }: TurnRow, search: string) =>
  traceId && turns.length > 1 ? traceHref(traceId, search) : turnHref(requestId, search);
