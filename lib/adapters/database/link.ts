import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { Problem } from '@/lib/domain/problem';
import { connectProbe, type Probe, withTimeout } from './probe';
import { isUnixSocket } from './tls';

const POLL_MS = 100;
/** A socket on this machine cannot be lost in silence, and the embedded database makes a poll wait for a transaction. */
const SILENCE_MS = { network: 1500, socket: 90_000 };
/** How long a turn waits for its own query. On the embedded database that may just be queued behind an import. */
const TURN_DEADLINE_MS = { network: 5000, socket: 30_000 };
/** For a first connection or query. A start that gave up sooner would serve an old snapshot beside a slow server. */
const GREETING_MS = 5000;
const RECENTLY_MS = 1000;
const FIRST_CONTACT_MS = 30_000;

const READ = 'SELECT value, install FROM "ChangeCounter"';

export const databaseUnavailable = () =>
  new Problem(503, 'database_unavailable', {
    cause: { en: 'Reins cannot reach its database.', zh: 'Reins 暂时无法连接数据库。' },
    fix: {
      en: 'Customers still get replies. Try again when the database is back.',
      zh: '客户仍能正常收到回复。请在数据库恢复后重试。',
    },
    retryAfterSeconds: 5,
  });

/** A server that refuses the login is there, and may have revoked what the snapshot still holds. */
function isRefusedLogin(error: unknown) {
  const { code = '', message } = error as NodeJS.ErrnoException;
  // PgBouncer has one code for everything, an outage of its server included.
  if (code === '08P01') return /authentication failed|no such user|login rejected/i.test(message);
  return /^(28|42501)/.test(code);
}

type Events = { up: []; down: []; polled: []; failure: [unknown] };

/** Polls the change counter, and so is the one place that knows whether the database is there. */
export class Link extends EventEmitter<Events> {
  up = false;
  counter = 0n;
  /** Tells this database from any other at the same address. Known once it has been up. */
  install?: string;
  #probe?: Probe;
  #overdue = 0;
  #degradedAt = 0;
  #isPrepared = false;
  #isReported = false;
  readonly #stopping = new AbortController();
  readonly #silenceMs: number;
  readonly #deadlineMs: number;

  /** `prepare` runs before the first use, such as to migrate. */
  constructor(
    private readonly url: string,
    private readonly log: Logger,
    private readonly prepare: () => Promise<void>,
  ) {
    super();
    this.setMaxListeners(0);
    const way = isUnixSocket(url) ? 'socket' : 'network';
    this.#silenceMs = SILENCE_MS[way];
    this.#deadlineMs = TURN_DEADLINE_MS[way];
  }

  /** Whether turns do without the database. */
  get degraded() {
    return !this.up || this.#overdue > 0;
  }

  /** Says that a turn did without the database, whatever the poll thinks. */
  markDegraded() {
    if (!this.degraded) this.#degradedAt = Date.now();
  }

  /** Whether a reply that goes out now may have done without it. */
  get wasRecentlyDegraded() {
    return this.degraded || (this.#degradedAt > 0 && Date.now() < this.#degradedAt + RECENTLY_MS);
  }

  /** Resolves once the database is ready. If it is away, `mayDoWithout` decides whether that is an error. */
  async start(mayDoWithout: boolean) {
    const failed = once(this, 'failure').then(([error]) => Promise.reject(error));
    const dialling = connectProbe(this.url, this.#stopping.signal, (error) => this.emit('failure', error));
    const patience = mayDoWithout ? Math.max(this.#silenceMs, GREETING_MS) : FIRST_CONTACT_MS;
    try {
      await withTimeout(patience, Promise.race([dialling, failed]));
    } catch (error) {
      if (!mayDoWithout || isRefusedLogin(error)) throw error;
      this.#lose(error);
      return void this.#watch(dialling);
    }
    await this.#adopt(await dialling);
    void this.#watch();
  }

  stop() {
    this.#stopping.abort();
    this.#lose(undefined);
  }

  /** For a query that a customer waits for. If it is late, turns do without the database until it ends. */
  async withDeadline<Value>(work: Promise<Value>): Promise<Value> {
    try {
      return await withTimeout(this.#deadlineMs, work);
    } catch (error) {
      this.#overdue++;
      work.catch(() => {}).finally(() => this.#overdue--);
      throw error;
    }
  }

  /** Waits for the next poll, to tell whether a failure came from an outage that was not yet noticed. */
  async isReachable(): Promise<boolean> {
    const probe = this.#probe;
    if (!probe || !this.up) return false;
    await once(this, 'polled');
    return this.#probe === probe;
  }

  /** Runs `work`, or `otherwise` if the database is away or goes away meanwhile. */
  async withFallback<First, Second>(
    work: () => Promise<First>,
    otherwise: () => Second,
  ): Promise<First | Awaited<Second>> {
    try {
      if (this.up) return await work();
    } catch (error) {
      if (error instanceof Problem || (await this.isReachable())) throw error;
    }
    return await otherwise();
  }

  async #adopt(probe: Probe) {
    this.#probe = probe;
    if (!this.#isPrepared) await this.prepare();
    this.#isPrepared = true;
    const ask = (sql: string) => withTimeout(Math.max(this.#silenceMs, GREETING_MS), probe.client.query(sql));
    if (!(await ask(READ)).rowCount) await ask('INSERT INTO "ChangeCounter" VALUES (1, 0) ON CONFLICT DO NOTHING');
    const [{ value, install }] = (await ask(READ)).rows;
    [this.counter, this.install, this.up] = [BigInt(value), install, true];
    if (this.#isReported) this.log.warn('The database is back');
    this.#isReported = false;
    this.emit('up');
  }

  #lose(error: unknown) {
    this.#probe?.close();
    this.#probe = undefined;
    if (!this.#isReported && !this.#stopping.signal.aborted)
      this.log.error({ err: error }, 'Cannot reach the database. Replies go on, degraded');
    this.#isReported = true;
    if (!this.up) return;
    this.up = false;
    this.emit('down');
  }

  async #poll({ client }: Probe) {
    const [{ value, install }] = (await withTimeout(this.#silenceMs, client.query(READ))).rows;
    if (install !== this.install || BigInt(value) < this.counter) throw new Error('The database was replaced.');
    this.counter = BigInt(value);
  }

  async #watch(dialling?: Promise<Probe>) {
    const { signal } = this.#stopping;
    for (; !signal.aborted; dialling = undefined) {
      try {
        const probe = this.#probe ?? (await (dialling ?? connectProbe(this.url, signal, () => {})));
        if (!this.up) await this.#adopt(probe);
        await this.#poll(probe);
      } catch (error) {
        const isUnfit = this.#probe && !this.#isPrepared;
        if (isUnfit) this.log.error({ err: error }, 'The database answers, but cannot be used');
        this.#lose(error);
        if (isUnfit) await sleep(GREETING_MS, null, { ref: false });
      }
      this.emit('polled');
      await sleep(POLL_MS);
    }
    this.emit('polled');
  }
}
