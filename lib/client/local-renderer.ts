import { setTimeout as sleep } from 'node:timers/promises';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import { Problem } from '@/lib/domain/problem';
import { assign, fingerprintsIn, type Published } from '@/lib/domain/release/assignment';
import { TurnCaches } from '@/lib/runtime/ports/caches';
import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import { BundleStore, REPLICA_LAG_MS } from './bundle-store';
import { isKeyRefused, type ServerConnection } from './connection';
import { DiskCache } from './disk-cache';
import { ReinsError } from './error';
import { readRequest, renderLocally } from './render';
import { type ServingState, ServingWatcher } from './serving-watcher';
import type { LocalCaller, Rendered, RenderRequest, Resolved } from './types';

const SERVING = 'serving';
/** How long turns wait, all together, for a bundle that was just released, before the last good one is used. */
const LONGEST_WAIT_MS = 5000;
const RETRY_MS = 1000;

const hasCode = (error: unknown, code: string) => error instanceof ReinsError && error.code === code;

function asReinsError(error: unknown): never {
  throw error instanceof Problem ? new ReinsError(error.status, error.code, error.message) : error;
}

/** Resolves and renders in this process, from bundles that follow the server's releases. */
export class LocalRenderer {
  readonly #disk?: DiskCache;
  readonly #bundles: BundleStore;
  readonly #watcher: ServingWatcher;
  readonly #caches = new TurnCaches();
  #settled: Promise<unknown> = Promise.resolve();

  constructor(connection: ServerConnection, cacheFolder?: string) {
    this.#disk = cacheFolder ? new DiskCache(cacheFolder, connection) : undefined;
    this.#bundles = new BundleStore(connection, this.#disk);
    this.#watcher = new ServingWatcher(connection, {
      onState: (state, hasChanged) => this.#onState(state, hasChanged),
      readCached: async () => {
        await this.#settled;
        const kept = await this.#disk?.read<Published>(SERVING);
        return Array.isArray(kept?.prompts) ? kept : undefined;
      },
    });
  }

  async resolve(prompt: string, caller: LocalCaller): Promise<Resolved> {
    try {
      return (await this.#find(prompt, readRequest(caller))).resolved;
    } catch (error) {
      asReinsError(error);
    }
  }

  async render(prompt: string, request: RenderRequest = {}): Promise<Rendered> {
    try {
      const read = readRequest(request);
      const { resolved, compiled, state } = await this.#find(prompt, read);
      return { ...resolved, ...(await renderLocally(compiled, read, this.#caches, state.published.context)), request };
    } catch (error) {
      asReinsError(error);
    }
  }

  close() {
    this.#watcher.stop();
  }

  async #find(named: string, caller: LocalCaller) {
    let state = this.#watcher.current() ?? (await this.#watcher.sync());
    for (let tries = 1; ; tries++) {
      const { defaultPrompt, unserved, environment } = state.published;
      const prompt = state.servings.has(named) || unserved?.includes(named) ? named : (defaultPrompt ?? named);
      const serving = state.servings.get(prompt);
      const assigned = serving && assign(serving, caller);
      if (!assigned) throw noSuchPrompt(prompt, environment);
      if (!this.#bundles.uses(prompt)) await Promise.all([this.#bundles.use(serving), this.#settled]);
      try {
        const compiled = this.#bundles.get(assigned.bundle) ?? (await this.#waitFor(prompt, assigned.bundle));
        const bundle = compiled.fingerprint;
        const isFallback = bundle !== assigned.bundle;
        const stale = isFallback || this.#watcher.isOffline;
        const resolved: Resolved = { prompt, bundle, arm: isFallback ? 'live' : assigned.arm, stale };
        return { resolved, compiled, state };
      } catch (error) {
        // The release has moved on since, or the replica that was asked has not heard of it yet.
        if (!hasCode(error, 'bundle_not_served') || tries === 3) throw error;
        await sleep(REPLICA_LAG_MS);
        state = await this.#watcher.sync();
      }
    }
  }

  /** That bundle, or in an outage the last good one. */
  async #waitFor(prompt: string, fingerprint: string): Promise<Bundle> {
    const slot = this.#bundles.slot(fingerprint);
    const lastGood = this.#bundles.lastGood(prompt);
    const isAnswer = (error: unknown) =>
      isKeyRefused(error) || hasCode(error, 'bundle_not_served') || hasCode(error, 'sdk_outdated');
    const isDue = !slot.failure || Date.now() - slot.failure.at > RETRY_MS;
    if (!lastGood || isAnswer(slot.failure?.error)) {
      if (isDue || !hasCode(slot.failure?.error, 'sdk_outdated')) await this.#bundles.load(prompt, fingerprint);
    } else if (isDue) {
      const loading = this.#bundles.load(prompt, fingerprint);
      slot.waiting ??= Promise.race([loading, sleep(LONGEST_WAIT_MS, null, { ref: false })]);
      await slot.waiting;
    }
    if (slot.bundle) return slot.bundle;
    if (lastGood && !isAnswer(slot.failure?.error)) return lastGood;
    throw slot.failure?.error;
  }

  #onState(state: ServingState | undefined, hasChanged: boolean) {
    const loaded = this.#bundles.follow(state?.servings ?? new Map(), state?.published.erasedRows);
    const disk = this.#disk;
    if (!disk || !hasChanged) return;
    // Bundles first, so that the copy on disk never names one that is still on its way.
    this.#settled = Promise.all([this.#settled, loaded]).then(async () => {
      if (state !== this.#watcher.state) return;
      if (state) void disk.write(SERVING, JSON.stringify(state.published));
      await disk.keepOnly(state ? [SERVING, ...[...state.servings.values()].flatMap(fingerprintsIn)] : []);
    });
  }
}
