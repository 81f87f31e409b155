import type { Database } from '@/lib/adapters/database/client';
import type { AppTrace } from '@/lib/domain/observed/app-call';
import { systemPromptOf } from '@/lib/domain/observed/pattern';
import { sampleEvenly } from '@/lib/domain/sandbox/question';

const LATEST_TURNS = 2000;
const MOST_SAMPLES = 40;
/** Of traces: the largest that is read, and how much is read in all. */
const LARGEST_BYTES = 1_000_000;
const MOST_BYTES = 4_000_000;

export type GroupName = { project: string; id: string; environment?: string };

/** Some of a group's turns that still have their words, newest first: the very latest, and others from further back. */
export async function readSamples(db: Database, { project, id, environment }: GroupName, most = MOST_SAMPLES) {
  const latest = await db.$queryRaw<{ requestId: string; startedAt: Date; bytes: number }[]>`
    SELECT "requestId", "startedAt", octet_length(trace) AS bytes FROM "Turn"
    WHERE project = ${project} AND prompt = ${id} AND bundle = '' AND environment = coalesce(${environment ?? null}, environment)
      AND octet_length(trace) <= ${LARGEST_BYTES} AND substr(trace, 1, 7) = '{"app":'
    ORDER BY "startedAt" DESC, "requestId" DESC LIMIT ${LATEST_TURNS}`;
  const newest = latest.splice(0, most / 4);
  let bytes = 0;
  const chosen = [...newest, ...sampleEvenly(latest, most - newest.length)].filter((turn) => {
    bytes += turn.bytes;
    return bytes <= MOST_BYTES;
  });
  const turns = await db.turn.findMany({
    where: { project, OR: chosen.map(({ requestId, startedAt }) => ({ requestId, startedAt })) },
    select: {
      requestId: true,
      startedAt: true,
      environment: true,
      user: true,
      model: true,
      error: true,
      latencyMs: true,
      trace: true,
    },
    orderBy: [{ startedAt: 'desc' }, { requestId: 'desc' }],
  });
  return turns.flatMap(({ trace, ...turn }) => {
    const { app, messages, question } = JSON.parse(trace) as AppTrace;
    const text = systemPromptOf(messages);
    return app && text ? [{ ...turn, app, messages, question, text }] : [];
  });
}

export type SampledCall = Awaited<ReturnType<typeof readSamples>>[number];
