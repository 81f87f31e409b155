import pLimit from 'p-limit';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { Platform } from '../platform/services';
import { loadBundle } from './load';
import { restoreBundle } from './snapshot';

const RETRY_MS = 3000;

export type BundleKey = { project: string; bundle: string };

type Slot = {
  project: string;
  fingerprint: string;
  bundle?: Bundle;
  error?: string;
  loading?: Promise<void>;
  retry?: NodeJS.Timeout;
  /** Ends when it has loaded, or when turns have waited for it long enough. */
  wait?: Promise<unknown>;
};

const keyOf = (project: string, fingerprint: string) => `${project}\n${fingerprint}`;

/** The compiled bundles that this replica holds, by fingerprint. Each loads, or fails and is retried, by itself. */
export function createBundleLoader(platform: Platform, onSettled: () => void) {
  let slots = new Map<string, Slot>();
  let stopped = false;
  const [urgent, spare] = [pLimit(4), pLimit(1)];
  const get = (project: string, fingerprint: string) => slots.get(keyOf(project, fingerprint));

  const read = ({ project, fingerprint }: Slot) =>
    platform.link.withFallback(
      () => loadBundle(platform, project, fingerprint),
      () => restoreBundle(platform, project, fingerprint),
    );

  function retry(slot: Slot) {
    clearTimeout(slot.retry);
    slot.retry = slot.loading = undefined;
    void spare(() => load(slot));
  }

  async function fill(slot: Slot) {
    try {
      slot.bundle = await read(slot);
      slot.error = undefined;
    } catch (error) {
      if (!slot.error && !stopped)
        platform.log.error({ err: error, bundle: slot.fingerprint }, 'Could not load a bundle');
      slot.error = (error as Error).message;
      slot.retry = setTimeout(retry, RETRY_MS, slot).unref();
    }
    onSettled();
  }

  function load(slot: Slot): Promise<void> {
    if (!stopped && get(slot.project, slot.fingerprint) === slot) slot.loading ??= fill(slot);
    return slot.loading ?? Promise.resolve();
  }

  platform.link.on('up', () => {
    for (const slot of slots.values()) if (slot.retry) retry(slot);
  });
  platform.onStop(() => {
    stopped = true;
  });

  return {
    get,
    /** Loads it now, ahead of any queue. Never rejects. */
    load,
    /** Holds exactly these from now on. */
    keep(served: BundleKey[], standby: BundleKey[]) {
      const next = new Map<string, Slot>();
      [...served, ...standby].forEach(({ project, bundle: fingerprint }, index) => {
        const key = keyOf(project, fingerprint);
        const slot = next.get(key) ?? slots.get(key) ?? { project, fingerprint };
        next.set(key, slot);
        if (!slot.loading) void (index < served.length ? urgent : spare)(() => load(slot));
      });
      slots = next;
    },
  };
}
