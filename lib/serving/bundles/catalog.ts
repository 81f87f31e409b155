import { setTimeout as sleep } from 'node:timers/promises';
import { Problem } from '@/lib/domain/problem';
import { assign, fingerprintsIn, type Serving } from '@/lib/domain/release/assignment';
import type { Bundles, ProjectEnvironment, ServedBundle } from '@/lib/runtime/ports/bundles';
import { noSuchPrompt } from '@/lib/runtime/turn/problems';
import type { Platform } from '../platform/services';
import { readServing, unfitAsFallback } from '../releases/serving';
import { type BundleKey, createBundleLoader } from './loader';
import { reportReplica, type ServingReport } from './replicas';
import { SAVED_SERVING, saveServing } from './snapshot';

/** How long turns wait, all together, for a bundle that was just released, before the one that was live stands in. */
const LONGEST_WAIT_MS = 5000;

/** `standIn` is the latest live bundle that this replica managed to load. */
type Entry = { serving: Serving; standIn?: ServedBundle };

export const placeKey = ({ project, environment }: ProjectEnvironment) => `${project}\n${environment}`;

const notLoaded = (prompt: string) =>
  new Problem(503, 'bundle_unavailable', {
    cause: { en: `The released bundle of "${prompt}" could not be loaded.`, zh: `“${prompt}”已发布的版本包无法加载。` },
    fix: {
      en: "Roll the release back. The server's log has the cause.",
      zh: '请回滚这次发布。服务器日志中记录了原因。',
    },
    retryAfterSeconds: 5,
  });

const bundlesOf = (serving: Serving): BundleKey[] =>
  fingerprintsIn(serving).map((bundle) => ({ project: serving.project, bundle }));

/** What may be served next: where a rollback would land, and the candidate in review. */
const STANDBY = `
  SELECT DISTINCT ON (state, project, environment, prompt) project, bundle FROM "Release"
  WHERE state = 'superseded' OR (state = 'review' AND "openedAt" > now() - interval '7 days')
  ORDER BY state DESC, project, environment, prompt, "endedAt" DESC NULLS LAST, number DESC`;

export type BundleCatalog = Bundles & { hasLoaded(): boolean };

/** What is served where, held in memory. A change replaces the whole table at once. */
export async function createBundleCatalog(platform: Platform): Promise<BundleCatalog> {
  let hasLoaded = false;
  let isUnsaved = false;
  let places = new Map<string, Map<string, Entry>>();
  const entries = () => [...places.values()].flatMap((prompts) => [...prompts.values()]);
  const find = (place: ProjectEnvironment, prompt: string) => places.get(placeKey(place))?.get(prompt);
  const servings = (place: ProjectEnvironment) =>
    [...(places.get(placeKey(place))?.values() ?? [])].map(({ serving }) => serving);

  const loader = createBundleLoader(platform, refreshStandIns);
  const reportSoon = reportReplica(platform, () => entries().map(describe));

  function refreshStandIns() {
    for (const entry of entries()) {
      const { project, live } = entry.serving;
      const bundle = live && loader.get(project, live.bundle)?.bundle;
      if (bundle) entry.standIn = { release: live.release, arm: 'live', bundle };
    }
    reportSoon();
    const slots = entries().flatMap(({ serving }) => bundlesOf(serving).map((it) => loader.get(it.project, it.bundle)));
    if (slots.some((slot) => !slot?.bundle && !slot?.error)) return;
    hasLoaded = true;
    // A load that an outage cut short says nothing against what the snapshot has.
    const isWhole = slots.every((slot) => slot?.bundle);
    if (!isUnsaved || !(platform.link.up || isWhole)) return;
    save();
    // Saved again while cut off, it could replace what a replica that shares the folder has learnt since.
    isUnsaved = !isWhole;
  }

  /** The snapshot gets what is really served, so a stand-in takes the place of a bundle that did not load. */
  function save() {
    const servings = entries().map(({ serving, standIn }) =>
      standIn ? { ...serving, live: { release: standIn.release, bundle: standIn.bundle.fingerprint } } : serving,
    );
    const bundles = entries().flatMap(({ serving, standIn }) => {
      const { project } = serving;
      const loaded = bundlesOf(serving).map(({ bundle }) => loader.get(project, bundle)?.bundle);
      return [standIn?.bundle, ...loaded].flatMap((bundle) => (bundle ? { project, bundle } : []));
    });
    saveServing(platform, servings, bundles);
  }

  function describe({ serving, standIn }: Entry): ServingReport {
    const { project, environment, prompt, live, canary } = serving;
    const [liveSlot, canarySlot] = [live, canary].map((served) => served && loader.get(project, served.bundle));
    return {
      project,
      environment,
      prompt,
      live: standIn?.bundle.fingerprint,
      canary: canarySlot?.bundle?.fingerprint,
      error: liveSlot?.error ?? canarySlot?.error,
    };
  }

  function serve(servings: Serving[], standby: BundleKey[], unfit = new Set<string>()) {
    const next: typeof places = new Map();
    for (const serving of servings) {
      const prompts = next.get(placeKey(serving)) ?? new Map<string, Entry>();
      const last = serving.live && find(serving, serving.prompt)?.standIn;
      prompts.set(serving.prompt, { serving, standIn: last && !unfit.has(last.release) ? last : undefined });
      next.set(placeKey(serving), prompts);
    }
    // Loads are not awaited, so that one large bundle never delays another prompt's rollback.
    loader.keep(servings.flatMap(bundlesOf), standby);
    places = next;
    refreshStandIns();
  }

  await platform.changes.follow(
    async () => {
      const { db } = platform;
      const [servings, standby] = await Promise.all([readServing(db), db.pool.query<BundleKey>(STANDBY)]);
      const live = new Set(servings.map((serving) => serving.live?.release));
      const replaced = entries()
        .flatMap(({ serving, standIn }) => [serving.live, standIn])
        .flatMap((served) => (served && !live.has(served.release) ? served.release : []));
      const unfit = await unfitAsFallback(db, replaced);
      isUnsaved = true;
      serve(servings, standby.rows, unfit);
    },
    async () => serve(await platform.snapshot.read(SAVED_SERVING), []),
  );
  platform.erasures.on('change', () => {
    // Back from an outage, it may have yet to read what is served, and saves when it has.
    void platform.changes.sync().then(() => {
      isUnsaved = true;
      refreshStandIns();
    });
  });

  return {
    /** Whether every bundle that was served at start has been tried. */
    hasLoaded: () => hasLoaded,
    has: (place, prompt) => find(place, prompt) !== undefined,
    list: (place) => servings(place).flatMap(({ live, prompt }) => (live ? [prompt] : [])),
    servings,

    async load({ project }, fingerprint) {
      const slot = loader.get(project, fingerprint);
      if (slot) await loader.load(slot);
      if (!slot?.bundle) throw notLoaded(fingerprint);
      return slot.bundle;
    },

    async assign(place, prompt, caller) {
      for (let waited = false; ; waited = true) {
        const entry = find(place, prompt);
        const assigned = entry && assign(entry.serving, caller);
        if (!assigned) throw noSuchPrompt(prompt, place.environment);
        const slot = loader.get(place.project, assigned.bundle);
        const { release, arm, canary } = assigned;
        if (slot?.bundle) return { release, arm, canary, bundle: slot.bundle };
        if (!waited && slot && !slot.error) {
          const loaded = loader.load(slot);
          slot.wait ??= Promise.race([loaded, sleep(LONGEST_WAIT_MS, null, { ref: false })]);
          await (entry.standIn ? slot.wait : loaded);
        } else if (entry.standIn) return entry.standIn;
        else throw notLoaded(prompt);
      }
    },
  };
}
