import { createSequentialWriter, type Receipt, takeReceipts, writeOnce } from '@/lib/adapters/database/receipts';
import { checkSpend, type KeyLimits, takeRequest } from '@/lib/domain/access/key-limits';
import type { TokenUsage } from '@/lib/domain/conversation/turn';
import { DAY_MS } from '@/lib/domain/time';
import type { ModelRequest } from '@/lib/runtime/ports/models';
import type { Platform } from '../platform/services';

const MOST_SCENARIOS = 1000;
const NO_USAGE = { calls: 0, cacheHits: 0, input: 0, output: 0, cached: 0, cost: 0 };
const OTHER_SCENARIOS = '…';

export type Payer = Pick<ModelRequest, 'project' | 'key' | 'scenario'>;
type Charge = { model: string; usage: TokenUsage; cost?: number; cached?: boolean };
type UsageRow = Record<'project' | 'key' | 'scenario' | 'model', string> & { day: number } & typeof NO_USAGE;

const addUsageWhere = (allowed: string) => `
  INSERT INTO "ModelUsage" AS u (project, day, key, scenario, model, calls, "cacheHits", input, output, cached, cost)
  SELECT project, DATE 'epoch' + day, key, scenario, model, sum(calls), sum("cacheHits"), sum(input), sum(output), sum(cached), sum(cost)
  FROM json_to_recordset($1) AS l(project text, day int, key text, scenario text, model text,
    calls bigint, "cacheHits" bigint, input bigint, output bigint, cached bigint, cost float8) WHERE ${allowed}
  GROUP BY 1, 2, 3, 4, 5 ORDER BY 1, 2, 3, 4, 5
  ON CONFLICT (day, project, key, scenario, model) DO UPDATE SET calls = u.calls + excluded.calls,
    "cacheHits" = u."cacheHits" + excluded."cacheHits", input = u.input + excluded.input,
    output = u.output + excluded.output, cached = u.cached + excluded.cached, cost = u.cost + excluded.cost`;
const ADD_USAGE = addUsageWhere('true');
const ADD_USAGE_ONCE = `WITH fresh AS (${takeReceipts('VALUES ($2, $3)')}) ${addUsageWhere('EXISTS (SELECT FROM fresh)')}`;
const READ_SPEND = `SELECT key, sum(cost) AS cost FROM "ModelUsage" WHERE day = DATE 'epoch' + $1::int AND cost > 0 GROUP BY key`;
const DRAW_ALLOWANCES = `
  INSERT INTO "KeyAllowance" AS k SELECT key, $3::float8 + ms FROM unnest($1::text[], $2::float8[]) AS drawn(key, ms) ORDER BY 1
  ON CONFLICT (key) DO UPDATE SET "fullAt" = greatest(k."fullAt", $3) + excluded."fullAt" - $3`;
const READ_ALLOWANCES = 'SELECT key, "fullAt" FROM "KeyAllowance" WHERE "fullAt" > $1';

const dayOf = (now: number) => Math.floor(now / DAY_MS);

const add = (totals: Map<string, number>, key: string, amount: number, floor = 0) =>
  totals.set(key, Math.max(totals.get(key) ?? 0, floor) + amount);

/** Counts tokens, cost and requests in memory. Each `sync` adds them to the database and learns the other replicas'. */
export function createMeter({ db, link, spool }: Platform) {
  const { pool } = db;
  const write = createSequentialWriter();
  const spooled = spool.queue<{ receipt: Receipt; lines: UsageRow[] }>({
    name: 'usage',
    deliver: (records) =>
      writeOnce(db, records, (tx, fresh) =>
        tx.$executeRawUnsafe(ADD_USAGE, JSON.stringify(fresh.flatMap((record) => record.lines))),
      ),
  });
  let lines = new Map<string, UsageRow>();
  let spend = { day: 0, byKey: new Map<string, number>() };
  let fullAt = new Map<string, number>();
  let drawn = { since: Date.now(), byKey: new Map<string, number>() };
  const scenarios = new Map<string, string>();
  /** A key's limits never change. */
  const spendLimited = new Set<string>();

  /** A caller may choose the scenario, so their number and their text are bounded. */
  function scenarioOf(given: string) {
    if (scenarios.size < MOST_SCENARIOS && !scenarios.has(given))
      scenarios.set(given, given.slice(0, 120).toWellFormed().replaceAll('\0', ''));
    return scenarios.get(given) ?? OTHER_SCENARIOS;
  }

  async function saveUsage() {
    const saving = [...lines.values()];
    lines = new Map();
    if (!saving.length) return;
    await write(
      ({ id, sequence }) => pool.query(ADD_USAGE_ONCE, [JSON.stringify(saving), id, sequence]),
      (receipt) => spooled.add({ receipt, lines: saving }),
    );
  }

  async function readSpend() {
    const day = dayOf(Date.now());
    const { rows } = await pool.query<{ key: string; cost: number }>(READ_SPEND, [day]);
    if (day !== spend.day) scenarios.clear();
    spend = { day, byKey: new Map(rows.map(({ key, cost }) => [key, cost])) };
    for (const row of lines.values()) if (row.day === day) add(spend.byKey, row.key, row.cost);
  }

  async function shareAllowances() {
    const { since, byKey } = drawn;
    drawn = { since: Date.now(), byKey: new Map() };
    if (byKey.size) await pool.query(DRAW_ALLOWANCES, [[...byKey.keys()], [...byKey.values()], since]);
    const { rows } = await pool.query<{ key: string; fullAt: number }>(READ_ALLOWANCES, [drawn.since]);
    fullAt = new Map(rows.map((row) => [row.key, row.fullAt]));
    for (const [key, ms] of drawn.byKey) add(fullAt, key, ms, drawn.since);
  }

  return {
    admit(key: { id: string; limits: unknown }) {
      if (!key.limits) return;
      const { requestsPerMinute, spendPerDay } = key.limits as KeyLimits;
      const now = Date.now();
      if (spendPerDay) spendLimited.add(key.id);
      if (spendPerDay && spend.day === dayOf(now)) checkSpend(spend.byKey.get(key.id) ?? 0, spendPerDay, now);
      if (!requestsPerMinute) return;
      const ms = takeRequest(fullAt.get(key.id) ?? 0, requestsPerMinute, now);
      add(fullAt, key.id, ms, now);
      add(drawn.byKey, key.id, ms);
    },

    /** Known for every key that was admitted. */
    limitsSpend: (key = '') => spendLimited.has(key),

    charge({ project, key = '', scenario: given = '' }: Payer, { model, usage, cost = 0, cached }: Charge) {
      const day = dayOf(Date.now());
      const scenario = scenarioOf(given);
      const id = `${day}\n${project}\n${key}\n${model}\n${scenario}`;
      const row = lines.get(id) ?? { project, day, key, scenario, model, ...NO_USAGE };
      lines.set(id, row);
      row.calls++;
      if (cached) row.cacheHits++;
      row.input += usage.input;
      row.output += usage.output;
      row.cached += usage.cached ?? 0;
      row.cost += cost;
      if (cost) add(spend.byKey, key, cost);
    },

    async sync() {
      await saveUsage();
      // What was drawn during an outage has long been refilled when it ends.
      if (!link.up) return drawn.byKey.clear();
      await spooled.catchUp();
      await readSpend();
      await shareAllowances();
    },
  };
}
