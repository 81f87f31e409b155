import { LRUCache } from 'lru-cache';
import type { Transaction } from '@/lib/adapters/database/client';
import { refuseArchived } from '@/lib/control/core/bundles/archive';
import { pinPlugins } from '@/lib/control/core/bundles/pin-plugins';
import { type Catalog, pin } from '@/lib/domain/bundle/build';
import type { Bundle, Lock } from '@/lib/domain/bundle/bundle';
import { link } from '@/lib/domain/bundle/link';
import type { Edits } from '@/lib/domain/corpus/edits';
import { fingerprint as fingerprintOf } from '@/lib/domain/fingerprint';
import { notFound } from '@/lib/domain/problem';
import type { CompiledPrompt } from '@/lib/domain/prompt/compile';
import type { Retriever } from '@/lib/domain/retrieval/retriever';
import { findRevision } from '../corpora/rows';
import { loadDraftRetriever, loadRetriever } from '../retrieval/retrievers';
import type { Core } from '../services';
import { loadVersion, PROMPT, readVersion, storeVersion } from './versions';

const catalogOf = (db: Transaction, project: string): Catalog => ({
  async prompt(id) {
    const saved = await db.prompt.findUnique({ where: { project_id: { project, id } }, select: { fingerprint: true } });
    return saved ? loadVersion(db, project, saved.fingerprint) : undefined;
  },
  async tagged(tags) {
    const found = await db.prompt.findMany({
      where: { project, tags: { hasEvery: tags } },
      select: { id: true },
      orderBy: { id: 'asc' },
      take: 20,
    });
    return found.map(({ id }) => id);
  },
  corpus: async (id) => (await db.corpus.findUnique({ where: { project_id: { project, id } } }))?.fingerprint,
});

/** Pins what a prompt, saved or not, reaches now. */
export async function resolveVersion(db: Transaction, project: string, root: CompiledPrompt) {
  const { lock, versions } = await pin(root, catalogOf(db, project));
  const plugins = await pinPlugins(
    db,
    project,
    versions.map(({ prompt }) => prompt),
  );
  if (plugins) lock.plugins = plugins;
  return { fingerprint: fingerprintOf('bundle', lock), lock, versions };
}

/** The bundle that a release of what is saved now would have. Stores nothing. */
async function resolveBundle(
  db: Transaction,
  project: string,
  promptId: string,
): Promise<{ fingerprint: string; lock: Lock }> {
  const root = await catalogOf(db, project).prompt(promptId);
  if (!root) throw notFound(PROMPT, promptId);
  const { fingerprint, lock } = await resolveVersion(db, project, root);
  return { fingerprint, lock };
}

export async function buildBundle(tx: Transaction, project: string, promptId: string) {
  const built = await resolveBundle(tx, project, promptId);
  await refuseArchived(tx, project, Object.keys(built.lock.prompts));
  await storeVersion(tx, project, 'bundle', built.fingerprint, built.lock);
  return built;
}

export const loadLock = (db: Transaction, project: string, fingerprint: string) =>
  readVersion<Lock>(db, project, 'bundle', fingerprint);

type Searching = Partial<Record<'examples' | 'knowledge', { corpus: string }>>;

/** The corpora whose rows these prompts show to the model. */
export const searchedBy = (prompts: Searching[]) => [
  ...new Set(prompts.flatMap(({ examples, knowledge }) => [examples?.corpus ?? [], knowledge?.corpus ?? []].flat())),
];

export async function assemble(
  { fingerprint, lock, versions }: Awaited<ReturnType<typeof resolveVersion>>,
  retrieverOf: (corpusVersion: string, corpus: string) => Promise<Retriever>,
): Promise<Bundle> {
  const prompts = link(versions);
  const searched = new Set(searchedBy([...prompts.values()]));
  const retrievers = await Promise.all(
    Object.entries(lock.corpora)
      .filter(([id]) => searched.has(id))
      .map(async ([id, version]) => [id, await retrieverOf(version, id)] as const),
  );
  return {
    fingerprint,
    lock,
    prompt: prompts.get(lock.prompt) as Bundle['prompt'],
    prompts,
    retrievers: new Map(retrievers),
  };
}

export type CorpusDrafts = Record<string, { base: number; edits: Edits }>;

/** The bundle of unsaved text and unsaved rows, built as a release would build it. */
export async function draftBundle(
  core: Core,
  project: string,
  draft: CompiledPrompt,
  corpora: CorpusDrafts = {},
): Promise<Bundle> {
  return assemble(await resolveVersion(core.db, project, draft), async (version, corpus) => {
    const unsaved = Object.hasOwn(corpora, corpus) && corpora[corpus];
    if (!unsaved) return loadRetriever(core, project, version);
    const { number: revision, fingerprint } = await findRevision(core.db, project, corpus, unsaved.base);
    const source = { project, fingerprint, draft: { corpus, revision, edits: unsaved.edits } };
    // Embeddings are kept only for saved rows, so these are found by their words.
    return { ...(await loadDraftRetriever(core, source)), hybrid: undefined };
  });
}

/** Idle bundles are let go, since each holds its corpora. */
const loaded = new LRUCache<string, Promise<Bundle>>({
  max: 500,
  ttl: 5 * 60_000,
  ttlAutopurge: true,
  updateAgeOnGet: true,
});

async function readBundle(core: Core, project: string, fingerprint: string) {
  const lock = await loadLock(core.db, project, fingerprint);
  const versions = await Promise.all(
    Object.values(lock.prompts).map((version) => loadVersion(core.db, project, version)),
  );
  return assemble({ fingerprint, lock, versions }, (corpus) => loadRetriever(core, project, corpus));
}

export function loadBundle(core: Core, project: string, fingerprint: string): Promise<Bundle> {
  const key = `${fingerprint} ${project}`;
  const held = loaded.get(key);
  if (held) return held;
  const loading = readBundle(core, project, fingerprint);
  loaded.set(key, loading);
  loading.catch(() => loaded.delete(key));
  return loading;
}
