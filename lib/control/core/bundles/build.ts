import type { Transaction } from '@/lib/adapters/database/client';
import { pinBundle, type SavedCatalog } from '@/lib/domain/bundle/build';
import type { Bundle } from '@/lib/domain/bundle/bundle';
import type { Edits } from '@/lib/domain/corpus/edits';
import { fingerprint as fingerprintOf } from '@/lib/domain/fingerprint';
import { notFound } from '@/lib/domain/problem';
import type { CompiledPrompt } from '@/lib/domain/prompt/compile';
import { assembleBundle } from '@/lib/serving/bundles/load';
import { loadVersion, PROMPT, storeVersion } from '@/lib/serving/bundles/versions';
import { findRevision } from '@/lib/serving/corpora/rows';
import type { Platform } from '@/lib/serving/platform/services';
import { loadDraftRetriever, loadRetriever } from '@/lib/serving/retrieval/retrievers';
import { refuseArchived } from './archive';
import { pinPlugins } from './pin-plugins';

const catalogOf = (db: Transaction, project: string): SavedCatalog => ({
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
  const { lock, versions } = await pinBundle(root, catalogOf(db, project));
  const plugins = await pinPlugins(db, project, versions);
  if (plugins) lock.plugins = plugins;
  return { fingerprint: fingerprintOf('bundle', lock), lock, versions };
}

export async function loadSavedPrompt(db: Transaction, project: string, id: string) {
  const saved = await catalogOf(db, project).prompt(id);
  if (!saved) throw notFound(PROMPT, id);
  return saved;
}

/** Stores the bundle of what is saved now. */
export async function buildBundle(tx: Transaction, project: string, promptId: string) {
  const { fingerprint, lock } = await resolveVersion(tx, project, await loadSavedPrompt(tx, project, promptId));
  await refuseArchived(tx, project, Object.keys(lock.prompts));
  await storeVersion(tx, project, 'bundle', fingerprint, lock);
  return { fingerprint, lock };
}

export type CorpusDrafts = Record<string, { base: number; edits: Edits }>;

/** The bundle of unsaved text and unsaved rows, built as a release would build it. */
export async function draftBundle(
  platform: Platform,
  project: string,
  draft: CompiledPrompt,
  corpora: CorpusDrafts = {},
): Promise<Bundle> {
  return assembleBundle(await resolveVersion(platform.db, project, draft), async (version, corpus) => {
    const unsaved = Object.hasOwn(corpora, corpus) && corpora[corpus];
    if (!unsaved) return loadRetriever(platform, project, version);
    const { number: revision, fingerprint } = await findRevision(platform.db, project, corpus, unsaved.base);
    const source = { project, fingerprint, draft: { corpus, revision, edits: unsaved.edits } };
    // Embeddings are kept only for saved rows, so these are found by their words.
    return { ...(await loadDraftRetriever(platform, source)), hybrid: undefined };
  });
}
