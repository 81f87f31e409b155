import { type Database, Prisma } from '@/lib/adapters/database/client';
import { RECORDING } from '@/lib/domain/conversation/shortened-trace';
import { AT } from '@/lib/domain/metrics/tally';
import { floorTo } from '@/lib/domain/ratio/rollups';
import { MINUTE_MS } from '@/lib/domain/time';
import { DIMENSIONS, type RollupKey } from '@/lib/serving/recorder/rollups';

const LOOK_BACK_MINUTES = 3;
/** A larger trace is never sampled: parsing it would hold up turns. */
const LARGEST_TRACE_BYTES = 200_000;

/** One bundle's traffic in one minute. */
export type TrafficMinute = Record<'project' | 'environment' | 'prompt' | 'bundle', string> & {
  start: Date;
  turns: number;
  sampled: number;
};

const recently = () => new Date(floorTo(Date.now(), 1) - LOOK_BACK_MINUTES * MINUTE_MS);

export const recentMinutes = (db: Database, project: string) => db.$queryRaw<TrafficMinute[]>`
  SELECT project, environment, prompt, bundle, start, sum(tally[1]) AS turns,
    coalesce(sum(tally[${AT.sampled + 1}::int]), 0) AS sampled
  FROM "Rollup" WHERE project = ${project} AND minutes = 1 AND bundle <> ''
    AND start >= ${recently()}
  GROUP BY project, environment, prompt, bundle, start`;

/** The condition for turns whose trace was not shortened. */
export const IS_WHOLE = Prisma.sql`strpos(guards, ${` ${RECORDING} `}) = 0`;

const HAS_REPLY = Prisma.sql`reply <> '' AND error IS NULL AND ${IS_WHOLE} AND octet_length(trace) <= ${LARGEST_TRACE_BYTES}`;

/** The condition for that minute's turns that have a reply. */
export const repliesIn = ({ project, environment, prompt, bundle, start }: TrafficMinute) => Prisma.sql`
  project = ${project} AND environment = ${environment} AND prompt = ${prompt} AND bundle = ${bundle}
  AND "startedAt" >= ${start} AND "startedAt" < ${new Date(start.getTime() + MINUTE_MS)}
  AND ${HAS_REPLY}`;

export const isSampleable = () => Prisma.sql`"startedAt" >= ${recently()} AND ${HAS_REPLY}`;

export type SampledTurn = RollupKey & {
  requestId: string;
  startedAt: Date;
  question: string;
  reply: string;
  trace: string;
};

export const SAMPLED_COLUMNS = Prisma.raw(
  `"requestId", "startedAt", project, ${DIMENSIONS.join(', ')}, question, reply, trace`,
);
