import { type Database, Prisma } from '@/lib/adapters/database/client';
import { isInRollout } from '@/lib/domain/release/assignment';
import { liveArmSmallSince, type TalliedPeriod } from '@/lib/domain/release/backstop';
import { LONG_WINDOWS } from '@/lib/domain/release/metrics';
import { tallyEvents } from '@/lib/domain/release/tally-events';
import { WEEK_MS } from '@/lib/domain/time';
import { type CustomerTurn, drawOf, latestTurns } from './counting';
import { graceOf } from './gather';
import type { StartedRelease } from './store';

function customersIn(release: StartedRelease, turns: CustomerTurn[], isCanary: (id: string) => boolean) {
  const customers = new Map<string, Map<string | null, CustomerTurn[]>>();
  for (const turn of turns) {
    const conversations = customers.get(turn.id) ?? new Map<string | null, CustomerTurn[]>();
    const earlier = conversations.get(turn.conversation) ?? [];
    earlier.push(turn);
    customers.set(turn.id, conversations.set(turn.conversation, earlier));
  }
  return [...customers].map(([id, each]) => ({
    canary: isCanary(id),
    draw: drawOf(release, id),
    conversations: [...each.values()],
  }));
}

/** The watch, less the own ratios that have yet to count past turns, which would read as never met. */
async function watchOfPast(db: Database, { project, terms: { watch } }: StartedRelease) {
  const counting = await db.ratioDefinition.findMany({
    where: { project, countedFrom: { not: null } },
    select: { number: true },
  });
  return {
    ...watch,
    definitions: watch.definitions?.filter((one) => !counting.some(({ number }) => number === one.number)),
  };
}

/** What the backstop reads: every turn since the share last changed, and the latest of them. */
export async function readPeriods(
  db: Database,
  release: StartedRelease,
  now: number,
): Promise<[TalliedPeriod, TalliedPeriod]> {
  const { id, project, prompt, environment, baselineId, salt, percent, shares, terms } = release;
  const since = shares.at(-1)?.at ?? +release.startedAt;
  const turns = await latestTurns(db, release, Prisma.sql`canary = ${id} AND "startedAt" >= ${new Date(since)}`);
  if (!turns[0]) return [{ tally: {} }, { tally: {} }];
  const longWindow = LONG_WINDOWS * terms.plan.window + graceOf(release);
  const thinSince = liveArmSmallSince(shares);
  const pastWatch = thinSince === undefined ? undefined : await watchOfPast(db, release);
  const earlier =
    thinSince === undefined
      ? undefined
      : await latestTurns(
          db,
          release,
          Prisma.sql`project = ${project} AND prompt = ${prompt} AND environment = ${environment}
            AND release = ${baselineId} AND arm = 'live'
            AND "startedAt" >= ${new Date(thinSince - WEEK_MS)} AND "startedAt" < ${new Date(thinSince)}`,
          // These turns have had longer for their sales to come in than the canary's get.
          longWindow,
        );

  function periodOf(length: number): TalliedPeriod {
    const tally = (all: CustomerTurn[], until: number, isCanary: (id: string) => boolean, watch = terms.watch) => {
      const within = all.filter(({ startedAt }) => startedAt >= until - length);
      return tallyEvents(customersIn(release, within, isCanary), watch, now - longWindow);
    };
    return {
      // By the draw, since an arm that is kept from an older conversation is no longer random.
      tally: tally(turns, now, (customer) => isInRollout(salt, customer, percent)),
      before: earlier && tally(earlier, earlier.at(-1)?.startedAt ?? 0, () => false, pastWatch),
    };
  }
  const step = periodOf(now - since);
  return [step, now - since > longWindow ? periodOf(longWindow) : step];
}
