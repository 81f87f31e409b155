import type { Database } from '@/lib/adapters/database/client';
import { findChangesBetween } from '@/lib/domain/behaviour';
import type { Trace } from '@/lib/domain/conversation/turn';
import { parseJson } from '@/lib/domain/json';
import { type ComparedReply, compareAroundGuards, hasFewCustomers, isOnlyCounts, type Replies } from './compare';
import { illustrate, type Setting } from './illustrate';
import type { DrawnTurn } from './sample';
import type { Comparison } from './view';

const TURNS_AT_ONCE = 100;

export type TurnReply = ComparedReply & { requestId: string; startedAt: Date; bundle: string; model: string };

// A trace may be long, and this field is near its end. OFFSET 0 keeps each a look-up by key.
const READ_REPLIES = `
  SELECT turn.* FROM unnest($1::text[], $2::timestamptz[]) AS drawn(id, at), LATERAL (
    SELECT "requestId", "startedAt", bundle, model, left(question, 1000) AS question, reply AS sent,
      coalesce("user", conversation, "traceId", "requestId") AS customer,
      substr(trace, nullif(strpos(trace, '"replyBeforeGuards":'), 0)) AS ending
    FROM "Turn" WHERE "requestId" = drawn.id AND "startedAt" = drawn.at AND "startedAt" BETWEEN $3 AND $4 OFFSET 0
  ) AS turn`;

/** In the order of the draw. */
export async function readReplies(db: Database, drawn: DrawnTurn[]): Promise<TurnReply[]> {
  const inTime = drawn.toSorted((one, other) => one.at - other.at);
  const replies = new Map<string, TurnReply>();
  for (let from = 0; from < inTime.length; from += TURNS_AT_ONCE) {
    const some = inTime.slice(from, from + TURNS_AT_ONCE);
    const times = some.map(({ at }) => new Date(at));
    const values = [some.map(({ requestId }) => requestId), times, times[0], times.at(-1)];
    const { rows } = await db.pool.query<Omit<TurnReply, 'reply'> & { ending: string | null }>(READ_REPLIES, values);
    for (const { ending, ...turn } of rows) {
      const trace = ending ? (parseJson(`{${ending}`) as Partial<Trace> | undefined) : undefined;
      replies.set(turn.requestId, { ...turn, reply: trace?.replyBeforeGuards ?? turn.sent });
    }
  }
  return drawn.flatMap(({ requestId }) => replies.get(requestId) ?? []);
}

/** Compares two sets of real turns. Whoever may not read them learns length and format, and how much else there is. */
export async function compareTurns(db: Database, replies: Replies, setting: Setting): Promise<Comparison> {
  const all = compareAroundGuards(replies, ({ live, candidate }) => findChangesBetween(live, candidate));
  const shown = setting.mayQuoteTurns ? all : all.filter(isOnlyCounts);
  return {
    found: await illustrate(db, shown, setting),
    liveTotal: replies.live.length,
    candidateTotal: replies.candidate.length,
    tooFew: hasFewCustomers(replies),
    realLeftOut: !setting.mayQuoteTurns,
    withheld: all.length - shown.length,
  };
}

/** The bundle of the latest of these turns. Calls that were passed through have none. */
export const latestBundle = (turns: TurnReply[]) =>
  turns.toSorted((one, other) => +other.startedAt - +one.startedAt)[0]?.bundle || undefined;
