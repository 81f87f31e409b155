import { writeWhole } from '@/lib/adapters/outage/files';
import type { Bundle, Lock } from '@/lib/domain/bundle/bundle';
import { isKept } from '@/lib/domain/corpus/row';
import { compileDocument, type PromptDocument } from '@/lib/domain/prompt/compile';
import type { Serving } from '@/lib/domain/release/assignment';
import { hashKey } from '@/lib/runtime/actions/keys';
import type { Platform } from '../platform/services';
import { readPlugin, savedPlugin } from '../plugins/port';
import { loadRetriever, rowsOfRetriever } from '../retrieval/retrievers';
import { rowsAsLines } from '../retrieval/saved-rows';
import { assembleBundle } from './load';
import { loadVersion } from './versions';

export const SAVED_SERVING = 'serving';

type LoadedBundle = { project: string; bundle: Bundle };
type SavedBundle = { lock: Lock; documents: PromptDocument[] };

const bundleName = (project: string, fingerprint: string) => `bundle-${hashKey(project, fingerprint)}`;
const corpusName = (project: string, fingerprint: string) => `corpus-${hashKey(project, fingerprint)}`;

/** The files that a bundle needs, each with the way to write it. */
function partsOf({ db, snapshot, erasures }: Platform, { project, bundle }: LoadedBundle) {
  const { fingerprint, lock, retrievers } = bundle;
  const parts = new Map<string, (name: string) => Promise<void>>();
  for (const [id, retriever] of retrievers) {
    const version = lock.corpora[id] as string;
    parts.set(corpusName(project, version), (name) => {
      const erased = erasures.known.rowsOf(project, version);
      const rows = rowsOfRetriever(retriever).filter((row) => isKept(row, erased));
      return writeWhole(snapshot.fileOf(name), rowsAsLines(rows), true);
    });
  }
  for (const plugin of Object.values(lock.plugins ?? {}))
    parts.set(savedPlugin(project, plugin), async (name) =>
      snapshot.write(name, await readPlugin(db, project, plugin)),
    );
  return parts.set(bundleName(project, fingerprint), async (name) => {
    const versions = await Promise.all(Object.values(lock.prompts).map((version) => loadVersion(db, project, version)));
    await snapshot.write(name, { lock, documents: versions.map(({ document }) => document) } satisfies SavedBundle);
  });
}

/** How many rows of each corpus file had been erased when this process last wrote it. */
const erasedCounts = () => new Map<string, number>();

/** The corpus files that may still hold a row that has been erased, each with the number of those. */
const outdatedIn = ({ erasures, instances }: Platform, bundles: LoadedBundle[]) =>
  new Map(
    bundles.flatMap(({ project, bundle }) =>
      Object.values(bundle.lock.corpora).flatMap((version) => {
        const [name, count] = [corpusName(project, version), erasures.known.rowsOf(project, version).length];
        return count > (instances.of(erasedCounts).get(name) ?? 0) ? [[name, count] as const] : [];
      }),
    ),
  );

/** Keeps what is served in the snapshot: the contents first, so that it never names a bundle that it lacks. */
export function saveServing(platform: Platform, servings: Serving[], bundles: LoadedBundle[]) {
  const { snapshot } = platform;
  snapshot.update(SAVED_SERVING, async () => {
    const parts = new Map(bundles.flatMap((one) => [...partsOf(platform, one)]));
    const outdated = outdatedIn(platform, bundles);
    for (const [name, write] of parts) if (outdated.has(name) || !snapshot.has(name)) await write(name);
    for (const [name, count] of outdated) platform.instances.of(erasedCounts).set(name, count);
    await snapshot.write(SAVED_SERVING, servings);
    await snapshot.prune((name) => parts.has(name) || !/^(bundle|corpus|plugin)-/.test(name));
  });
}

export const readSavedBundle = ({ snapshot }: Platform, project: string, fingerprint: string) =>
  snapshot.read<SavedBundle>(bundleName(project, fingerprint));

export const savedCorpusFile = ({ snapshot }: Platform, project: string, fingerprint: string) =>
  snapshot.fileOf(corpusName(project, fingerprint));

export async function restoreBundle(platform: Platform, project: string, fingerprint: string): Promise<Bundle> {
  const { lock, documents } = await readSavedBundle(platform, project, fingerprint);
  return assembleBundle({ fingerprint, lock, versions: documents.map(compileDocument) }, (corpus) =>
    loadRetriever(platform, project, corpus, savedCorpusFile(platform, project, corpus)),
  );
}
