import { LRUCache } from 'lru-cache';
import type { Bundle, Lock } from '@/lib/domain/bundle/bundle';
import { task } from '../background';
import { readRows } from '../corpora/rows';
import { loadDocument } from '../prompts/versions';
import type { Core } from '../services';

type Wanted = { project: string; fingerprint: string; lock: Lock; searched: string[] };

async function readEach<Value>(pins: [string, string][], read: (fingerprint: string) => Promise<Value>) {
  const found: [string, Value][] = [];
  for (const [id, fingerprint] of pins) found.push([id, await read(fingerprint)]);
  return Object.fromEntries(found);
}

export const writeBundleJson = task({
  name: 'serving.bundleJson',
  async run({ project, fingerprint, lock, searched }: Wanted, db) {
    const prompts = await readEach(Object.entries(lock.prompts), (version) => loadDocument(db, project, version));
    const corpora = await readEach(
      Object.entries(lock.corpora).filter(([id]) => searched.includes(id)),
      async (version) => ({ fingerprint: version, rows: await readRows(db, project, version) }),
    );
    const body = { bundle: fingerprint, fingerprint, lock, prompt: prompts[lock.prompt], prompts, corpora };
    return new TextEncoder().encode(JSON.stringify(body));
  },
});

const written = new LRUCache<string, Uint8Array, { core: Core; wanted: Wanted }>({
  maxSize: 128_000_000,
  sizeCalculation: (bytes) => bytes.length,
  ttl: 10 * 60_000,
  ttlAutopurge: true,
  fetchMethod: (_key, _stale, { context }) => context.core.offload(writeBundleJson, context.wanted),
});

/** A bundle written out in full: its prompts, examples and knowledge. Test cases stay behind. */
export function bundleJson(core: Core, project: string, { fingerprint, lock, retrievers }: Bundle) {
  const wanted = { project, fingerprint, lock, searched: [...retrievers.keys()] };
  return written.forceFetch(`${fingerprint} ${project}`, { context: { core, wanted } });
}
