import type pg from 'pg';

// The step that was next gets a try with no end, which is what a person's decision then refers to.
const STOP_RUNS = `
  WITH stopped AS (
    UPDATE "Action" SET state = 'unknown', holder = NULL, "leaseUntil" = NULL WHERE state = 'running' RETURNING id, plan
  )
  INSERT INTO "ActionAttempt" ("actionId", number, step, state, snapshot)
  SELECT stopped.id, coalesce(last.number + 1, 0), next.step, 'started', coalesce(last.snapshot, '{}')
  FROM stopped
  LEFT JOIN LATERAL (SELECT * FROM "ActionAttempt" WHERE "actionId" = stopped.id ORDER BY number DESC LIMIT 1) last ON true
  CROSS JOIN LATERAL (SELECT coalesce(last.step + (last.state = 'done')::int, 0) AS step) next
  WHERE last.state IS DISTINCT FROM 'started' AND next.step < jsonb_array_length(plan::jsonb)`;

/** A run in a backup went on afterwards. Carried on from its log, it would repeat those steps, so a person decides. */
export const stopRestoredRuns = (client: pg.Client) => client.query(STOP_RUNS);
