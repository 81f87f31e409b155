import { setTimeout as sleep } from 'node:timers/promises';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { fingerprintsIn, type Serving } from '@/lib/domain/release/assignment';
import { type BundleJson, compileBundle } from './compile';
import type { ServerConnection } from './connection';
import type { DiskCache } from './disk-cache';

/** The server may first have to write out a large corpus. */
const DOWNLOAD_SILENCE_MS = 60_000;
/** Replicas learn of a change up to about this far apart. */
export const REPLICA_LAG_MS = 200;

type Slot = {
  bundle?: Bundle;
  loading?: Promise<void>;
  /** Why the latest load failed, and when. */
  failure?: { error: unknown; at: number };
  /** Ends when it has loaded, or when turns have waited for it long enough. */
  waiting?: Promise<unknown>;
};

/** The bundles of the prompts that this process uses, by fingerprint, which is why none can be stale or collide. */
export class BundleStore {
  readonly #slots = new Map<string, Slot>();
  /** For each prompt in use, the last two live bundles that loaded: one to fall back on, and one for a rollback. */
  readonly #lastLive = new Map<string, string[]>();
  #erasedRows = 0;

  constructor(
    private readonly connection: ServerConnection,
    private readonly disk?: DiskCache,
  ) {}

  get(fingerprint: string): Bundle | undefined {
    return this.#slots.get(fingerprint)?.bundle;
  }

  uses(prompt: string): boolean {
    return this.#lastLive.has(prompt);
  }

  lastGood(prompt: string): Bundle | undefined {
    return this.get(this.#lastLive.get(prompt)?.[0] ?? '');
  }

  slot(fingerprint: string): Slot {
    const slot = this.#slots.get(fingerprint) ?? {};
    this.#slots.set(fingerprint, slot);
    return slot;
  }

  /** Never rejects: a failure is left in the slot. */
  load(prompt: string, fingerprint: string): Promise<void> {
    const slot = this.slot(fingerprint);
    slot.loading ??= this.#fetch(prompt, fingerprint).then(
      (bundle) => {
        Object.assign(slot, { bundle, failure: undefined });
      },
      (error) => {
        Object.assign(slot, { loading: undefined, failure: { error, at: Date.now() } });
      },
    );
    return slot.loading;
  }

  /** Loads every arm, so that an outage finds them here. */
  async use(serving: Serving) {
    const { prompt, live } = serving;
    if (!this.uses(prompt)) this.#lastLive.set(prompt, []);
    await Promise.all(fingerprintsIn(serving).map((fingerprint) => this.load(prompt, fingerprint)));
    const before = this.#lastLive.get(prompt);
    if (before && live && this.get(live.bundle))
      this.#lastLive.set(prompt, [...new Set([live.bundle, ...before])].slice(0, 2));
  }

  /** Lets go of what is no longer served, and loads what is new for the prompts in use. */
  async follow(servings: Map<string, Serving>, erasedRows = 0) {
    if (erasedRows > this.#erasedRows) this.#slots.clear();
    this.#erasedRows = erasedRows;
    for (const prompt of this.#lastLive.keys()) if (!servings.has(prompt)) this.#lastLive.delete(prompt);
    const used = [...servings.values()].filter(({ prompt }) => this.uses(prompt));
    const wanted = new Set([...used.flatMap(fingerprintsIn), ...[...this.#lastLive.values()].flat()]);
    for (const fingerprint of this.#slots.keys()) if (!wanted.has(fingerprint)) this.#slots.delete(fingerprint);
    await Promise.all(used.map((serving) => this.use(serving)));
  }

  async #fetch(prompt: string, fingerprint: string): Promise<Bundle> {
    const kept = await this.disk?.read<BundleJson>(fingerprint);
    const isCurrent = ({ erasedRows = 0 }: BundleJson) => erasedRows >= this.#erasedRows;
    if (kept?.fingerprint === fingerprint && isCurrent(kept)) return compileBundle(kept);
    const path = `/bundles/${encodeURIComponent(prompt)}?fingerprint=${fingerprint}`;
    const download = () => this.connection.call<BundleJson>(path, { timeoutMs: DOWNLOAD_SILENCE_MS });
    const first = await download();
    const { body, json } = isCurrent(first.body) ? first : await sleep(REPLICA_LAG_MS).then(download);
    await this.disk?.write(fingerprint, json);
    return compileBundle(body);
  }
}
