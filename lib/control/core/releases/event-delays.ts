import type { Database } from '@/lib/adapters/database/client';
import type { RatioDefinition } from '@/lib/domain/ratio-definitions/definition';
import { WEEK_MS } from '@/lib/domain/time';

/**
 * For each event, half as long again as 95% of the week's reports took. The sample comes from all times of day, since an
 * app may report once a night.
 */
export async function readDelays(db: Database, own: RatioDefinition[], now: number) {
  const events = new Map(own.flatMap(({ event, number, id }) => (event ? [[number, id]] : [])));
  if (events.size === 0) return;
  const rows = await db.$queryRaw<{ number: number; seconds: number }[]>`
    SELECT event.number, percentile_disc(0.95) WITHIN GROUP (ORDER BY seconds) AS seconds
    FROM unnest(${[...events.keys()]}::int[]) AS event(number),
      generate_series(${new Date(now - WEEK_MS)}::timestamptz, ${new Date(now)}::timestamptz, '5 hours') AS since,
      LATERAL (
        SELECT extract(epoch FROM at - "startedAt")::float AS seconds FROM "LateMeasure"
        WHERE number = event.number AND "startedAt" >= since AND "startedAt" < since + interval '5 hours' AND count > 0
        ORDER BY "startedAt" LIMIT 20
      ) AS sample
    GROUP BY 1`;
  return new Map(rows.map(({ number, seconds }) => [events.get(number) ?? '', 1500 * seconds]));
}
