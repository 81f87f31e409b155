import { type Database, Prisma } from '@/lib/adapters/database/client';
import { isInRollout } from '@/lib/domain/release/assignment';
import {
  type Backstop,
  backstopOf,
  liveArmSmallSince,
  type TalliedPeriod,
  tallyEvents,
} from '@/lib/domain/release/backstop';
import { LONG_WINDOWS } from '@/lib/domain/release/watch';
import { WEEK_MS } from '@/lib/domain/time';
import { type CustomerTurn, latestTurns } from './counting';
import { graceOf } from './gather';
import type { StartedRelease } from './store';

function customersIn(turns: CustomerTurn[], isCanary: (id: string) => boolean) {
  const customers = new Map<string, Map<string | null, CustomerTurn[]>>();
  for (const turn of turns) {
    const conversations = customers.get(turn.id) ?? new Map<string | null, CustomerTurn[]>();
    const earlier = conversations.get(turn.conversation) ?? [];
    earlier.push(turn);
    customers.set(turn.id, conversations.set(turn.conversation, earlier));
  }
  return [...customers].map(([id, each]) => ({ canary: isCanary(id), conversations: [...each.values()] }));
}

/** Looks for gross harm in every turn since the share last changed. */
export async function readBackstop(db: Database, release: StartedRelease, now: number): Promise<Backstop> {
  const { id, project, prompt, environment, baselineId, salt, percent, shares, terms } = release;
  const since = shares.at(-1)?.at ?? +release.startedAt;
  const turns = await latestTurns(db, release, Prisma.sql`canary = ${id} AND "startedAt" >= ${new Date(since)}`);
  if (!turns[0]) return {};
  const thinSince = liveArmSmallSince(shares);
  const earlier =
    thinSince === undefined
      ? undefined
      : await latestTurns(
          db,
          release,
          Prisma.sql`project = ${project} AND prompt = ${prompt} AND environment = ${environment}
            AND release = ${baselineId} AND arm = 'live'
            AND "startedAt" >= ${new Date(thinSince - WEEK_MS)} AND "startedAt" < ${new Date(thinSince)}`,
        );
  const longWindow = LONG_WINDOWS * terms.plan.window + graceOf(release);

  function periodOf(length: number): TalliedPeriod {
    const tally = (all: CustomerTurn[], until: number, isCanary: (id: string) => boolean) => {
      const within = all.filter(({ startedAt }) => startedAt >= until - length);
      return tallyEvents(customersIn(within, isCanary), terms.watch, now - longWindow);
    };
    return {
      // By the draw, since an arm that is kept from an older conversation is no longer random.
      tally: tally(turns, now, (customer) => isInRollout(salt, customer, percent)),
      before: earlier && tally(earlier, earlier.at(-1)?.startedAt ?? 0, () => false),
    };
  }
  const step = periodOf(now - since);
  return backstopOf(step, now - since > longWindow ? periodOf(longWindow) : step);
}
