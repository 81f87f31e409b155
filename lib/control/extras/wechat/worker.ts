import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Channel, ChannelMessage } from '@/lib/adapters/database/generated/client';
import { keepLeases, LEASE_END } from '@/lib/serving/conversations/lease';
import { routine } from '@/lib/serving/platform/background';
import type { Services } from '@/lib/serving/platform/services';
import { answerMessage } from './answer';
import { LeaseLost } from './job';
import { progressOf } from './progress';
import { syncChannel } from './sync';

const MOST_AT_ONCE = 64;
const DRAIN_MS = 20_000;
const AWAY_MS = 10_000;

/** Callbacks can be lost, so a channel is read again in a minute, or as much later as `syncChannel` decides. */
const TAKE_CHANNEL = `UPDATE "Channel" SET holder = $1, "leaseUntil" = ${LEASE_END}, "syncDueAt" = now() + interval '1 minute'
  WHERE id = (SELECT id FROM "Channel" WHERE enabled AND account IS NOT NULL
    AND coalesce("leaseUntil", "syncDueAt") <= now() LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) RETURNING *`;

/** Only a customer's oldest waiting message, which keeps their answers in order across replicas. */
const TAKE_MESSAGE = `UPDATE "ChannelMessage" SET holder = $1, "leaseUntil" = ${LEASE_END} WHERE id = (
    SELECT id FROM "ChannelMessage" AS own WHERE state = 'waiting' AND coalesce("leaseUntil", "dueAt") <= now()
      AND "channelId" IN (SELECT id FROM "Channel" WHERE enabled)
      AND NOT EXISTS (SELECT FROM "ChannelMessage" WHERE "user" = own."user" AND "channelId" = own."channelId"
        AND state = 'waiting' AND position < own.position)
    ORDER BY position LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) RETURNING *`;

function createWorker(services: Services) {
  const { db, log } = services;
  const running = new Set<Promise<void>>();
  let [isLooking, isWanted, isStopped] = [false, false, false];

  /** Makes the function that takes one row that is due, starts on it, and says whether there was one. */
  function taker<Row extends { id: string }>(
    table: 'Channel' | 'ChannelMessage',
    take: string,
    run: (row: Row) => Promise<void>,
  ) {
    const leases = keepLeases(db.pool, table, 'id');
    return async () => {
      const holder = randomUUID();
      const [row] = (await db.pool.query<Row>(take, [holder])).rows;
      if (!row) return false;
      leases.hold(holder, row.id);
      const task = run(row)
        // Its lease runs out, and the work goes on from what was saved.
        .catch((err) => void (err instanceof LeaseLost || log.warn({ err }, 'Work on a channel was interrupted')))
        .finally(() => {
          leases.drop(holder);
          running.delete(task);
          wake();
        });
      running.add(task);
      return true;
    };
  }

  const takeChannel = taker<Channel>('Channel', TAKE_CHANNEL, (channel) => syncChannel(services, channel));
  const takeMessage = taker<ChannelMessage>('ChannelMessage', TAKE_MESSAGE, async (message) => {
    const channel = await db.channel.findUniqueOrThrow({ where: { id: message.channelId } });
    message.sends ??= [];
    await answerMessage({ services, channel, message, user: message.user ?? '', work: progressOf(message) });
  });

  async function look() {
    while (isWanted && !isStopped) {
      isWanted = false;
      while (!isStopped && (await takeChannel()));
      while (!isStopped && running.size < MOST_AT_ONCE && (await takeMessage()));
    }
  }

  function wake() {
    isWanted = true;
    if (isLooking) return;
    isLooking = true;
    look()
      .catch((err) => log.debug({ err }, 'Could not look for work on channels'))
      .finally(() => (isLooking = false));
  }

  let polledAt = 0;
  /** After a start or a time without the database, callbacks may have been missed. */
  async function poll() {
    if (Date.now() - polledAt > AWAY_MS)
      await db.$executeRaw`UPDATE "Channel" SET "syncDueAt" = now() WHERE "syncDueAt" > now()`;
    polledAt = Date.now();
    wake();
  }

  services.onStop(() => {
    isStopped = true;
    return Promise.race([Promise.all(running), sleep(DRAIN_MS, null, { ref: false })]);
  });
  return { wake, poll };
}

const workerOf = (services: Services) => services.instances.of(createWorker, services);

/** Starts on whatever is due, without waiting for it. */
export const wakeChannels = (services: Services) => workerOf(services).wake();

export const pollChannels = routine({
  name: 'channels.poll',
  everyMs: 1000,
  run: (services) => workerOf(services).poll(),
});
