import type { Database } from '@/lib/adapters/database/client';
import type { Release } from '@/lib/adapters/database/generated/client';
import { readBreakers } from '@/lib/serving/models/breaker-reports';
import { routine } from '@/lib/serving/platform/background';
import { applyJudgement } from './driver';

const RECENT_MS = 60_000;
/** Live must have shown that it works since the canary's breaker opened, or this may be an outage of both. */
const FEWEST_LIVE_TURNS = 10;
const MOST_LIVE_ERRORS = 0.1;

type Counts = { stopped: number; live: number; liveErrors: number; liveHit: number };

/** A turn that a fallback answered has no error, so only the attempts in its trace show the breaker at work. */
async function countTurns(db: Database, { id, project }: Release) {
  const open = [...(await readBreakers(db, project))].filter(([, { state }]) => state !== 'closed');
  const attempts = open.map(([model]) => `{"model":${JSON.stringify(model)},"ms":`);
  const [counts] = await db.$queryRaw<[Counts]>`
    WITH recent AS (
      SELECT arm, "startedAt" AS at, error, error LIKE '%breaker_open' OR EXISTS (
        SELECT FROM unnest(${attempts}::text[]) AS attempt
        WHERE strpos(trace, attempt || CASE arm WHEN 'canary' THEN '0,"error"' ELSE '' END) > 0) AS hit
      FROM "Turn" WHERE canary = ${id} AND "startedAt" > ${new Date(Date.now() - RECENT_MS)}
      ORDER BY "startedAt" DESC LIMIT 2000
    ), opened AS (SELECT min(at) AS since FROM recent WHERE arm = 'canary' AND hit)
    SELECT count(*) FILTER (WHERE arm = 'canary' AND hit)::int AS stopped,
      count(*) FILTER (WHERE arm = 'live' AND at >= since)::int AS live,
      count(error) FILTER (WHERE arm = 'live')::int AS "liveErrors",
      count(*) FILTER (WHERE arm = 'live' AND hit)::int AS "liveHit"
    FROM recent, opened`;
  return counts;
}

/** Rolls a canary back at once when its circuit breaker opens while the live arm's stays closed. */
export const watchBreakers = routine({
  name: 'releases.breakers',
  everyMs: 2000,
  async run({ db }) {
    for (const release of await db.release.findMany({ where: { state: 'canary' } })) {
      const { stopped, live, liveErrors, liveHit } = await countTurns(db, release);
      if (!stopped || liveHit || live < FEWEST_LIVE_TURNS || liveErrors > MOST_LIVE_ERRORS * live) continue;
      const explanation = {
        en: `The canary's circuit breaker opened and kept ${stopped} turns from its model, while live went on to serve ${live}.`,
        zh: `灰度的熔断器已打开，有 ${stopped} 个对话轮次被拒绝或改用备用模型，而同期线上正常处理了 ${live} 个。`,
      };
      await db.$transaction((tx) => applyJudgement(tx, release, { decision: { do: 'rollback' }, explanation }));
    }
  },
});
