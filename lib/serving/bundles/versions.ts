import { LRUCache } from 'lru-cache';
import { select, type Transaction } from '@/lib/adapters/database/client';
import { notFound } from '@/lib/domain/problem';
import {
  type CompiledPrompt,
  compileDocument,
  compilePrompt,
  type PromptDocument,
  unorderedFingerprint,
  type Version,
  versionAfter,
} from '@/lib/domain/prompt/compile';
import { diffPrompts } from '@/lib/domain/prompt/diff';
import { splitOrder } from '@/lib/domain/prompt/property-order';
import type { Prompt } from '@/lib/domain/prompt/schema';

export const PROMPT = { en: 'prompt', zh: '提示词' };

const READ = 'SELECT content::text FROM "Version" WHERE project = $1 AND fingerprint = $2 AND kind = $3';

/** With SQL, because Prisma's own JSON handling drops a key named "__proto__". */
export const storeVersion = (tx: Transaction, project: string, kind: string, fingerprint: string, content: object) =>
  tx.$executeRaw`INSERT INTO "Version" (project, fingerprint, kind, content)
    VALUES (${project}, ${fingerprint}, ${kind}, ${JSON.stringify(content)}::jsonb) ON CONFLICT DO NOTHING`;

export async function readVersion<Content>(
  db: Transaction,
  project: string,
  kind: 'prompt' | 'bundle',
  fingerprint: string,
) {
  const [found] = await select<{ content: string }>(db, READ, project, fingerprint, kind);
  if (!found)
    throw notFound(kind === 'prompt' ? { en: 'version', zh: '版本' } : { en: 'bundle', zh: '版本包' }, fingerprint);
  return JSON.parse(found.content) as Content;
}

export const loadDocument = (db: Transaction, project: string, fingerprint: string) =>
  readVersion<PromptDocument>(db, project, 'prompt', fingerprint);

export const diffVersions = async (db: Transaction, project: string, from: string, to: string) =>
  diffPrompts(await loadDocument(db, project, from), await loadDocument(db, project, to));

export const keepsOrder = async (db: Transaction, project: string, fingerprint: string): Promise<boolean> =>
  !!splitOrder(await loadDocument(db, project, fingerprint)).order;

/** The version that saving a file would give. `restores` is the revision that its text was taken from. */
export async function versionToSave<Given extends Version>(
  db: Transaction,
  project: string,
  version: Given,
  restores?: number,
) {
  const fingerprint = unorderedFingerprint(version);
  if (!fingerprint) return version;
  const where = { project, prompt: String(version.document.id), fingerprint, number: restores };
  return versionAfter(await db.promptRevision.findFirst({ where, orderBy: { number: 'desc' } }), version);
}

/** Compiles a file as it would be served once saved. */
export const compileDraft = (db: Transaction, project: string, source: string, restores?: number) =>
  versionToSave(db, project, compilePrompt(source), restores);

/** A fingerprint names its content for ever, so nothing here goes stale. */
const versionCache = () =>
  new LRUCache<string, CompiledPrompt>({
    max: 2000,
    maxSize: 20_000_000,
    sizeCalculation: ({ document }) => JSON.stringify(document).length,
  });

export async function loadVersion(db: Transaction, project: string, fingerprint: string): Promise<CompiledPrompt> {
  const key = `${fingerprint} ${project}`;
  const compiled = db.caches.of(versionCache);
  const version = compiled.get(key) ?? compileDocument(await loadDocument(db, project, fingerprint));
  compiled.set(key, version);
  return version;
}

/** For reading its settings. To render it, take it from its bundle, where its fragments are bound. */
export const loadPrompt = async (db: Transaction, project: string, fingerprint: string): Promise<Prompt> =>
  (await loadVersion(db, project, fingerprint)).prompt;
