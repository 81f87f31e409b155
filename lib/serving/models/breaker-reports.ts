import { randomUUID } from 'node:crypto';
import type { Database } from '@/lib/adapters/database/client';
import type { BreakerState } from '@/lib/runtime/model/breaker';
import type { ModelCatalog } from './catalog';

const REPEAT_MS = 20_000;
const STALE_MS = 3 * REPEAT_MS;
const WORST_FIRST: BreakerState[] = ['open', 'half_open', 'closed'];

const REPORT = `
  WITH reported AS (
    INSERT INTO "BreakerReport" (project, model, replica, state, calls, failures, at)
    SELECT project, model, replica, state, calls, failures, $3 FROM json_populate_recordset(null::"BreakerReport", $1::json)
    ON CONFLICT (project, model, replica) DO UPDATE SET state = excluded.state, calls = excluded.calls, failures = excluded.failures, at = $3
    RETURNING project, model, replica
  )
  DELETE FROM "BreakerReport" WHERE (replica = $2 OR at < $4) AND (project, model, replica) NOT IN (SELECT * FROM reported)`;

type Report = { state: string; calls: number; failures: number };

const worstOf = (states: string[]) => WORST_FIRST.find((state) => states.includes(state)) ?? 'closed';

const together = (reports: Report[]) => ({
  state: worstOf(reports.map(({ state }) => state)),
  calls: reports.reduce((total, { calls }) => total + calls, 0),
  failures: reports.reduce((total, { failures }) => total + failures, 0),
});

/** Each replica has breakers of its own, and reports them so that any panel can show them all. */
export function breakerReporter(db: Database, catalog: ModelCatalog) {
  const replica = randomUUID();
  let last = { text: '[]', at: 0 };
  return async () => {
    const now = Date.now();
    const reports = [...catalog.entries()].flatMap(({ project, name, breakers, recent }) => {
      const report = { state: worstOf([...breakers.values()].map((one) => one.state(now))), ...recent.counts(now) };
      return report.calls || report.state !== 'closed' ? [{ project, model: name, replica, ...report }] : [];
    });
    const text = JSON.stringify(reports);
    if (text === last.text && (!reports.length || now - last.at < REPEAT_MS)) return;
    await db.pool.query(REPORT, [text, replica, new Date(now), new Date(now - STALE_MS)]);
    last = { text, at: now };
  };
}

/** By model: the worst state on any replica, and the last five minutes' calls on all of them. */
export async function readBreakers(db: Database, project: string) {
  const reports = await db.breakerReport.findMany({ where: { project, at: { gt: new Date(Date.now() - STALE_MS) } } });
  const models = new Set(reports.map(({ model }) => model));
  return new Map([...models].map((name) => [name, together(reports.filter(({ model }) => model === name))]));
}
