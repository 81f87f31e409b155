import { routine } from '../background';
import { act } from './driver';
import { type Started, typed } from './store';

const RECENT_MS = 60_000;
/** Live must have shown that it works since the canary's breaker opened, or this may be an outage of both. */
const FEWEST_LIVE_TURNS = 10;
const MOST_LIVE_ERRORS = 0.1;

type Counts = { refused: number; live: number; liveErrors: number; liveRefused: number };

/** Rolls a canary back at once when its circuit breaker opens while the live arm's stays closed. */
export const watchBreakers = routine({
  name: 'releases.breakers',
  everyMs: 2000,
  async run({ db }) {
    for (const row of await db.release.findMany({ where: { state: 'canary' } })) {
      const [counts] = await db.$queryRaw<Counts[]>`
        WITH recent AS (
          SELECT arm, "startedAt" AS at, error, error LIKE '%breaker_open' AS refused FROM "Turn"
          WHERE canary = ${row.id} AND "startedAt" > ${new Date(Date.now() - RECENT_MS)} ORDER BY "startedAt" DESC LIMIT 2000
        ), opened AS (SELECT min(at) AS since FROM recent WHERE arm = 'canary' AND refused)
        SELECT count(*) FILTER (WHERE arm = 'canary' AND refused)::int AS refused,
          count(*) FILTER (WHERE arm = 'live' AND at >= since)::int AS live,
          count(error) FILTER (WHERE arm = 'live')::int AS "liveErrors",
          count(*) FILTER (WHERE arm = 'live' AND refused)::int AS "liveRefused"
        FROM recent, opened`;
      const { refused = 0, live = 0, liveErrors = 0, liveRefused = 0 } = counts ?? {};
      if (!refused || liveRefused || live < FEWEST_LIVE_TURNS || liveErrors > MOST_LIVE_ERRORS * live) continue;
      const explanation = {
        en: `The canary's circuit breaker opened and refused ${refused} turns, while live went on to serve ${live}.`,
        zh: `灰度的熔断器已打开，拒绝了 ${refused} 个对话轮次，而同期线上正常处理了 ${live} 个。`,
      };
      await db.$transaction((tx) => act(tx, typed(row) as Started, { decision: { do: 'rollback' }, explanation }));
    }
  },
});
