import pg from 'pg';
import { explainTls, isTlsError, isUnixSocket, tlsAttempts, withoutTlsParameters } from './tls';

declare module 'pg' {
  interface Client {
    getStartupConf(): Record<string, string>;
  }
}

/**
 * Prisma writes and reads times as UTC, whatever the session's zone. As start-up parameters these outrank the server's
 * defaults and the address's `options`, and they are the few that a pooler restores for every transaction.
 */
const AT_START = { timezone: 'UTC', datestyle: 'ISO', standard_conforming_strings: 'on' };

/** A pooler greets with a process id of its own, and its sessions are shared with others, so they are left alone. */
const TUNE_OWN_SESSION = `SELECT set_config(name, value, false) FROM (VALUES
    ('default_transaction_isolation', 'read committed'), ('jit', 'off'),
    ('tcp_keepalives_idle', '5'), ('tcp_keepalives_interval', '2'), ('tcp_keepalives_count', '5')
  ) AS wanted (name, value) WHERE pg_backend_pid() = $1`;

/** A replica that is cut off in a transaction must not keep its locks from the others. */
const BEGIN_ACROSS_A_NETWORK = 'BEGIN; SET LOCAL idle_in_transaction_session_timeout = 60000';

type Config = pg.ClientConfig & { connectionString: string; connectionTimeoutMillis: number };
type Connected = (error?: unknown) => void;

/** Every connection that Reins makes. It behaves the same directly and through a pooler, in any pooling mode. */
export class DatabaseConnection extends pg.Client {
  readonly #url: string;
  readonly #config: Config;
  readonly #isLocal: boolean;
  declare processID: number;

  constructor(given?: pg.ClientConfig) {
    const { connectionString: url } = given as Config;
    const config = { ...(given as Config), connectionString: withoutTlsParameters(url) };
    super({ ...config, ssl: true });
    [this.#url, this.#config, this.#isLocal] = [url, config, isUnixSocket(url)];
    // A lost connection fails the query that was using it. Without a listener it would also end the process.
    this.on('error', () => {});
  }

  override getStartupConf() {
    return { ...super.getStartupConf(), ...AT_START };
  }

  // biome-ignore lint/suspicious/noExplicitAny: it stands for all of the driver's overloads.
  override query(query: any, values?: any, callback?: any): any {
    const isBegin = query.text === 'BEGIN' && !this.#isLocal;
    return super.query(isBegin ? BEGIN_ACROSS_A_NETWORK : query, values, callback);
  }

  /** Succeeds once the server has answered a query, because a pooler also greets while its server is down. */
  override connect(): Promise<pg.Client>;
  override connect(callback: unknown): undefined;
  override connect(callback?: unknown): Promise<pg.Client> | undefined {
    const connected = this.#connect().catch((error) => {
      this.destroy();
      throw error;
    });
    if (!callback) return connected;
    connected.then(() => (callback as Connected)(), callback as Connected);
  }

  /** Unlike `end`, this does not wait for a server that has gone silent. */
  destroy() {
    this.connection.stream.destroy();
  }

  async #connect() {
    await this.#logIn();
    const query_timeout = this.#config.connectionTimeoutMillis;
    await this.query({ text: TUNE_OWN_SESSION, values: [this.processID], query_timeout });
    return this;
  }

  async #logIn() {
    const failures: Error[] = [];
    for (const ssl of tlsAttempts(this.#url)) {
      this.#reset(ssl);
      try {
        return await super.connect();
      } catch (error) {
        if (!isTlsError(error as Error)) throw error;
        failures.push(error as Error);
      }
    }
    throw explainTls(failures);
  }

  /** The driver's client can dial only once, and a pool cannot swap it, so each try takes over a new one's state. */
  #reset(ssl: pg.ClientConfig['ssl']) {
    this.connection.removeAllListeners().on('error', () => {});
    this.destroy();
    const state = Object.entries(new pg.Client({ ...this.#config, ssl }));
    Object.assign(this, Object.fromEntries(state.filter(([name]) => !name.startsWith('_events'))));
  }
}

/** Runs `work` on a connection of its own. A transaction that it leaves open is rolled back. */
export async function withSession<Result>(url: string, work: (client: pg.Client) => Promise<Result>): Promise<Result> {
  const client = await new DatabaseConnection({ connectionString: url, connectionTimeoutMillis: 30_000 }).connect();
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}
