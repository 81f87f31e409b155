import type { Database } from '@/lib/adapters/database/client';
import { isObject } from '@/lib/domain/json';
import { loadLock } from '@/lib/serving/bundles/load';
import { loadVersion } from '@/lib/serving/bundles/versions';

/** Keys of a prompt whose words reach neither the model nor a customer. */
const UNSPOKEN = new Set(['id', 'name', 'description', 'version', 'tags', 'model', 'cases', 'examples', 'knowledge']);

function linesOf(value: unknown): string[] {
  if (typeof value === 'string') return value.split('\n').flatMap((line) => line.trim() || []);
  if (Array.isArray(value)) return value.flatMap(linesOf);
  return isObject(value) ? Object.values(value).flatMap(linesOf) : [];
}

/** What a bundle's replies can draw on: its prompts' lines, and the pages of its examples and knowledge. */
export async function readBundleTexts(db: Database, project: string, bundle: string) {
  const lock = await loadLock(db, project, bundle);
  const prompts = new Map<string, string[]>();
  const corpora = new Map<string, { kind: 'examples' | 'knowledge'; pages: string[] }>();
  for (const [id, version] of Object.entries(lock.prompts)) {
    const { document, prompt } = await loadVersion(db, project, version);
    prompts.set(id, linesOf(Object.entries(document).flatMap(([key, value]) => (UNSPOKEN.has(key) ? [] : [value]))));
    for (const kind of ['examples', 'knowledge'] as const) {
      const corpus = prompt[kind]?.corpus;
      const fingerprint = corpus && lock.corpora[corpus];
      if (!corpus || !fingerprint || corpora.has(corpus)) continue;
      // The latest revision with this content has the row ids that the grid shows.
      const revision = await db.corpusRevision.findFirst({
        where: { project, corpus, fingerprint },
        orderBy: { number: 'desc' },
        select: { pages: true },
      });
      corpora.set(corpus, { kind, pages: revision?.pages ?? [] });
    }
  }
  return { prompts, corpora };
}
