const DAY_MS = 86_400_000;
const dateOf = (time) => new Date(time).toISOString().slice(0, 10);

/** Moves stored turns into the past, but not their rollups. Past 30 days, a server may expire them at any moment. */
export async function ageTurns(reins, days, where) {
  const then = Date.now() - days * DAY_MS;
  for (const time of [then - DAY_MS, then])
    await reins.sql(`CREATE TABLE IF NOT EXISTS "Turn_${dateOf(time)}" PARTITION OF "Turn"
      FOR VALUES FROM ('${dateOf(time)} UTC') TO ('${dateOf(time + DAY_MS)} UTC')`);
  await reins.sql(`UPDATE "Turn" SET "startedAt" = "startedAt" - interval '${24 * days} hours' WHERE ${where}`);
}
