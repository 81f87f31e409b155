import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '@/lib/domain/problem';
import { assign, fingerprintsIn, type Published } from '@/lib/domain/release/assignment';
import { mustBePlain } from '@/lib/runtime/guards/emoji';
import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import { type Connection, isKeyRefused } from '../connection';
import { ReinsError } from '../error';
import type { LocalCaller, Rendered, RenderRequest, Resolved } from '../types';
import { renderBare } from './bare';
import { REPLICA_LAG_MS, Shelf } from './bundle-store';
import type { Compiled } from './compile';
import { Disk } from './disk';
import { Follower, type State } from './follower';
import { readRequest, renderFully } from './render';

const SERVING = 'serving';
/** How long turns wait, all together, for a bundle that was just released, before the last good one stands in. */
const LONGEST_WAIT_MS = 5000;
const RETRY_MS = 1000;

const hasCode = (error: unknown, code: string) => error instanceof ReinsError && error.code === code;
const isId = (id: unknown) => id === undefined || (typeof id === 'string' && id.length <= 256);

function asReinsError(error: unknown): never {
  throw error instanceof Problem ? new ReinsError(error.status, error.code, error.message) : error;
}

/** Resolves and renders in this process, from bundles that follow the server's releases. */
export class Local {
  readonly #disk?: Disk;
  readonly #shelf: Shelf;
  readonly #follower: Follower;
  #settled: Promise<unknown> = Promise.resolve();

  constructor(connection: Connection, cacheFolder?: string) {
    this.#disk = cacheFolder ? new Disk(cacheFolder, connection) : undefined;
    this.#shelf = new Shelf(connection, this.#disk);
    this.#follower = new Follower(connection, {
      heard: (state, hasChanged) => this.#heard(state, hasChanged),
      recall: async () => {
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

  render(prompt: string, request: RenderRequest = {}): Promise<Rendered> {
    const rendered = this.#renderAtOnce(prompt, request);
    return rendered ? Promise.resolve(rendered) : this.#render(prompt, request).catch(asReinsError);
  }

  close() {
    this.#follower.stop();
  }

  /** The common case, with nothing to wait for. */
  #renderAtOnce(prompt: string, request: RenderRequest): Rendered | undefined {
    const serving = this.#follower.current()?.servings.get(prompt);
    const { user, conversation, conversationStartedAt = 0 } = request;
    if (!serving || !isId(user) || !isId(conversation) || !Number.isFinite(conversationStartedAt)) return;
    const assigned = assign(serving, request);
    const compiled = assigned && this.#shelf.get(assigned.bundle);
    const bare = compiled?.bare;
    if (!assigned || !bare) return;
    const plain = mustBePlain(compiled.bundle.prompt, { user, conversation });
    const messages = renderBare(bare, request, plain);
    if (!messages) return;
    const { provider, model, parameters } = bare;
    const { bundle, arm } = assigned;
    const stale = this.#follower.isAway;
    return { prompt, bundle, arm, stale, messages, provider, model, parameters, plain, request };
  }

  async #render(prompt: string, request: RenderRequest): Promise<Rendered> {
    const read = readRequest(request);
    const { resolved, compiled, state } = await this.#find(prompt, read);
    return Object.assign(resolved, await renderFully(compiled.bundle, read, state.published.context), { request });
  }

  async #find(named: string, caller: LocalCaller) {
    let state = this.#follower.current() ?? (await this.#follower.sync());
    for (let tries = 1; ; tries++) {
      const { defaultPrompt, unserved, environment } = state.published;
      const prompt = state.servings.has(named) || unserved?.includes(named) ? named : (defaultPrompt ?? named);
      const serving = state.servings.get(prompt);
      const assigned = serving && assign(serving, caller);
      if (!assigned) throw noSuchPrompt(prompt, environment);
      if (!this.#shelf.uses(prompt)) await Promise.all([this.#shelf.use(serving), this.#settled]);
      try {
        const compiled = this.#shelf.get(assigned.bundle) ?? (await this.#waitFor(prompt, assigned.bundle));
        const bundle = compiled.bundle.fingerprint;
        const standsIn = bundle !== assigned.bundle;
        const stale = standsIn || this.#follower.isAway;
        const resolved: Resolved = { prompt, bundle, arm: standsIn ? 'live' : assigned.arm, stale };
        return { resolved, compiled, state };
      } catch (error) {
        // The release has moved on since, or the replica that was asked has not heard of it yet.
        if (!hasCode(error, 'bundle_not_served') || tries === 3) throw error;
        await sleep(REPLICA_LAG_MS);
        state = await this.#follower.sync();
      }
    }
  }

  /** That bundle, or in an outage the last good one. */
  async #waitFor(prompt: string, fingerprint: string): Promise<Compiled> {
    const slot = this.#shelf.slot(fingerprint);
    const standIn = this.#shelf.standIn(prompt);
    const isAnswer = (error: unknown) =>
      isKeyRefused(error) || hasCode(error, 'bundle_not_served') || hasCode(error, 'sdk_outdated');
    const isDue = !slot.failure || Date.now() - slot.failure.at > RETRY_MS;
    if (!standIn || isAnswer(slot.failure?.error)) {
      if (isDue || !hasCode(slot.failure?.error, 'sdk_outdated')) await this.#shelf.load(prompt, fingerprint);
    } else if (isDue) {
      const loading = this.#shelf.load(prompt, fingerprint);
      slot.patience ??= Promise.race([loading, sleep(LONGEST_WAIT_MS, null, { ref: false })]);
      await slot.patience;
    }
    if (slot.compiled) return slot.compiled;
    if (standIn && !isAnswer(slot.failure?.error)) return standIn;
    throw slot.failure?.error;
  }

  #heard(state: State | undefined, hasChanged: boolean) {
    const loaded = this.#shelf.follow(state?.servings ?? new Map(), state?.published.erasedRows);
    const disk = this.#disk;
    if (!disk || !hasChanged) return;
    // Bundles first, so that the copy on disk never names one that is still on its way.
    this.#settled = Promise.all([this.#settled, loaded]).then(async () => {
      if (state !== this.#follower.state) return;
      if (state) void disk.write(SERVING, JSON.stringify(state.published));
      await disk.keepOnly(state ? [SERVING, ...[...state.servings.values()].flatMap(fingerprintsIn)] : []);
    });
  }
}
