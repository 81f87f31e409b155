import { setTimeout as sleep } from 'node:timers/promises';
import { type Published, type Serving, testerHash } from '@/lib/domain/release/assignment';
import { isKeyRefused, type ServerConnection } from './connection';

/** Below the idle limit of common proxies. */
const WAIT_SECONDS = 20;
const POLL_MS = (WAIT_SECONDS + 5) * 1000;
/** With a copy at hand, a turn waits no longer for the server than this. */
const CACHED_TIMEOUT_MS = 2000;
const PAUSE_MS = 20;
const RETRY_MS = 400;

export type ServingState = { published: Published; servings: Map<string, Serving>; etag?: string };

type Hooks = {
  /** The server answered. Without a state, it refused the key. */
  onState(state: ServingState | undefined, hasChanged: boolean): void;
  /** The copy of an earlier run. */
  readCached(): Promise<Published | undefined>;
};

type Entry = Published['prompts'][number];

/** Test accounts arrive as hashes, and are looked up by user. */
class Testers extends Map<string, Entry['pinned'][number][1]> {
  constructor(private readonly entry: Entry) {
    super(entry.pinned);
  }

  override get(user: string) {
    return this.size ? super.get(testerHash(this.entry, user)) : undefined;
  }
}

const stateOf = (published: Published, etag?: string): ServingState => ({
  published,
  servings: new Map(published.prompts.map((each) => [each.prompt, { ...each, pinned: new Testers(each) }])),
  etag,
});

/** What the key's environment serves, kept current by one long poll. */
export class ServingWatcher {
  state?: ServingState;
  isOffline = false;
  #trustedUntil = 0;
  #syncing?: Promise<ServingState>;
  #watching = new AbortController();

  constructor(
    private readonly connection: ServerConnection,
    private readonly hooks: Hooks,
  ) {}

  /** Undefined when the poll has not run lately, as in a process that was frozen between requests. */
  current(): ServingState | undefined {
    return Date.now() < this.#trustedUntil ? this.state : undefined;
  }

  /** Asks now, and follows from then on. */
  sync(): Promise<ServingState> {
    this.#syncing ??= this.#restart().finally(() => {
      this.#syncing = undefined;
    });
    return this.#syncing;
  }

  stop() {
    this.#watching.abort();
    this.#trustedUntil = 0;
  }

  async #restart(): Promise<ServingState> {
    this.stop();
    this.#watching = new AbortController();
    const { signal } = this.#watching;
    const cached = this.state ? undefined : await this.hooks.readCached();
    try {
      await this.#poll('/serving', { timeoutMs: this.state || cached ? CACHED_TIMEOUT_MS : undefined });
    } catch (error) {
      if (cached && !isKeyRefused(error)) this.state = stateOf(cached);
      if (!this.state) throw error;
    }
    if (!signal.aborted) void this.#watch(signal);
    return this.state as ServingState;
  }

  async #watch(signal: AbortSignal) {
    do {
      this.#trustedUntil = Date.now() + POLL_MS + 5000;
      // At random, so that a server which comes back is not met by every client at once.
      await sleep(this.isOffline ? RETRY_MS * (0.5 + Math.random()) : PAUSE_MS, null, { ref: false });
      const path = `/serving?wait=${this.isOffline ? 0 : WAIT_SECONDS}`;
      // A failure shows in `isOffline`, or as a missing state.
      await this.#poll(path, {
        signal,
        timeoutMs: this.isOffline ? CACHED_TIMEOUT_MS : POLL_MS,
        background: true,
      }).catch(() => {});
    } while (!signal.aborted && this.current());
  }

  async #poll(path: string, sent: { signal?: AbortSignal; timeoutMs?: number; background?: boolean }) {
    try {
      const etag = this.state?.etag;
      const { response, body } = await this.connection.call<Published | undefined>(path, { ...sent, etag });
      // A replica without its database may have missed a rollback that we have seen.
      this.isOffline = response.headers['x-reins-degraded'] === 'true';
      const isNewer = body !== undefined && !(this.isOffline && this.state);
      if (isNewer) this.state = stateOf(body, response.headers.etag);
      this.hooks.onState(this.state, isNewer);
    } catch (error) {
      if (isKeyRefused(error)) {
        this.state = undefined;
        this.hooks.onState(undefined, true);
      } else if (!sent.signal?.aborted) this.isOffline = true;
      throw error;
    }
  }
}
