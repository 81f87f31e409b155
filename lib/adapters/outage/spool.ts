import type { Logger } from 'pino';
import { type Host, type Kind, Lane } from './lane';

const PASS_MS = 1000;
/** During an outage a pass only learns what other replicas added to the folder, and long listings are slow. */
const OUTAGE_PASS_EVERY = 5;
const LOG_EVERY_MS = 10_000;
/** How long after the latest loss or shortened trace the replica still says so. */
const TROUBLE_MS = 15_000;

export type Spool = ReturnType<typeof createSpool>;

type Options = Pick<Host, 'folder' | 'canDeliver'> & { limitBytes: number; log: Logger };

/** Records that the database could not take, on disk and within a limit, until it can. */
export function createSpool({ folder, canDeliver, limitBytes, log }: Options) {
  const lanes = new Map<string, Lane<never>>();
  const total = (field: 'bytes' | 'records') => [...lanes.values()].reduce((sum, lane) => sum + lane[field], 0);
  const loggedAt = new Map<string, number>();
  let [lost, shortened] = [0, 0];
  let lostAt: Date | undefined;
  let trouble = { cause: '', until: 0 };

  function logRarely(details: object, message: string) {
    if (Date.now() < (loggedAt.get(message) ?? 0) + LOG_EVERY_MS) return;
    loggedAt.set(message, Date.now());
    log.error(details, message);
  }

  function report(details: object, cause: string) {
    trouble = { cause, until: Date.now() + TROUBLE_MS };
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

  const deliver = () => Promise.all([...lanes.values()].map((lane) => lane.pass()));
  let ticks = 0;
  const timer = setInterval(() => {
    if (canDeliver() || ++ticks % OUTAGE_PASS_EVERY === 0) void deliver();
  }, PASS_MS).unref();

  return {
    deliver,
    /** `lost` and `shortened` count since this process started. */
    state: () => ({ bytes: total('bytes'), limitBytes, records: total('records'), lost, shortened }),

    lostAt: () => lostAt,

    /** What has just been lost or shortened, if anything, and why. */
    trouble: () => (Date.now() < trouble.until ? trouble.cause : undefined),

    countShortened(why: string) {
      shortened++;
      report({ shortened }, `Traces were shortened, because ${why}`);
    },

    /** The records that will be stored as soon as their turn comes. */
    backlog: () => [...lanes.values()].reduce((sum, { kind, records }) => sum + (kind.lingers ? 0 : records), 0),

    /** The lane of this name. Ask for it at start, so that what an earlier process left is delivered. */
    lane<Item>(kind: Kind<Item>): Lane<Item> {
      const known = lanes.get(kind.name) as Lane<Item> | undefined;
      if (known) return known;
      const lane = new Lane(kind, host);
      lanes.set(kind.name, lane as Lane<never>);
      void lane.pass();
      return lane;
    },

    /** Waits for the named lanes to be empty, for records that rest on theirs. */
    after: (...names: string[]) => Promise.all(names.map((name) => lanes.get(name)?.pass())),

    async stop() {
      clearInterval(timer);
      await Promise.all([...lanes.values()].map((lane) => lane.close()));
      if (lost) log.error({ lost }, 'Records were lost while this replica ran');
    },
  };
}
