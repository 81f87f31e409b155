import type { Logger } from 'pino';
import { type Host, type RecordKind, SpoolQueue } from './spool-queue';

const DRAIN_MS = 1000;
/** During an outage a drain only learns what other replicas added to the folder, and long listings are slow. */
const OUTAGE_DRAIN_EVERY = 5;
const LOG_EVERY_MS = 10_000;
/** How long after the latest loss or shortened trace the replica still says so. */
const RECENT_LOSS_MS = 15_000;

export type Spool = ReturnType<typeof createSpool>;

type Options = Pick<Host, 'folder' | 'canDeliver'> & { limitBytes: number; log: Logger };

/** Records that the database could not take, on disk and within a limit, until it can. */
export function createSpool({ folder, canDeliver, limitBytes, log }: Options) {
  const queues = new Map<string, SpoolQueue<never>>();
  const total = (field: 'bytes' | 'records') => [...queues.values()].reduce((sum, queue) => sum + queue[field], 0);
  const loggedAt = new Map<string, number>();
  let [lost, shortened] = [0, 0];
  let lostAt: Date | undefined;
  let loss = { cause: '', until: 0 };

  function logRarely(details: object, message: string) {
    if (Date.now() < (loggedAt.get(message) ?? 0) + LOG_EVERY_MS) return;
    loggedAt.set(message, Date.now());
    log.error(details, message);
  }

  function report(details: object, cause: string) {
    loss = { cause, until: Date.now() + RECENT_LOSS_MS };
    logRarely(details, cause);
  }

  const host: Host = {
    folder,
    canDeliver,
    limitBytes,
    usedBytes: () => total('bytes'),
    lose(kind, records, why, error) {
      lost += records;
      lostAt = new Date();
      report({ err: error, kind, lost }, `Records were lost, because ${why}`);
      return false;
    },
    warn: (kind, message, error) => logRarely({ err: error, kind }, message),
  };

  const deliver = () => Promise.all([...queues.values()].map((queue) => queue.drain()));
  let ticks = 0;
  const timer = setInterval(() => {
    if (canDeliver() || ++ticks % OUTAGE_DRAIN_EVERY === 0) void deliver();
  }, DRAIN_MS).unref();

  return {
    deliver,
    /** `lost` and `shortened` count since this process started. */
    state: () => ({ bytes: total('bytes'), limitBytes, records: total('records'), lost, shortened }),

    lostAt: () => lostAt,

    /** What has just been lost or shortened, if anything, and why. */
    recentLoss: () => (Date.now() < loss.until ? loss.cause : undefined),

    countShortened(why: string) {
      shortened++;
      report({ shortened }, `Traces were shortened, because ${why}`);
    },

    /** The records that will be stored as soon as their turn comes. */
    backlog: () => [...queues.values()].reduce((sum, { kind, records }) => sum + (kind.mayWaitLong ? 0 : records), 0),

    /** The queue of this name. Ask for it at start, so that what an earlier process left is delivered. */
    queue<Item>(kind: RecordKind<Item>): SpoolQueue<Item> {
      const known = queues.get(kind.name) as SpoolQueue<Item> | undefined;
      if (known) return known;
      const queue = new SpoolQueue(kind, host);
      queues.set(kind.name, queue as SpoolQueue<never>);
      void queue.drain();
      return queue;
    },

    /** Waits for the named queues to be empty, for records that rest on theirs. */
    after: (...names: string[]) => Promise.all(names.map((name) => queues.get(name)?.drain())),

    async stop() {
      clearInterval(timer);
      await Promise.all([...queues.values()].map((queue) => queue.close()));
      if (lost) log.error({ lost }, 'Records were lost while this replica ran');
    },
  };
}
