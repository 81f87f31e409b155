import { z } from 'zod';
import { CorpusKind } from '../corpus/row';
import { Name } from '../name';

export const EXPORT_FORMAT = 1;

const Text = z.string().refine((text) => !/[\0\p{Cs}]/u.test(text));
const Count = z.int().min(0).max(2_000_000_000);

/** One prompt, corpus or plugin. `sha256` is of its file as exported, so that a later edit is noticed. */
const ManifestEntry = z.intersection(
  z.object({ id: Name, path: z.string(), sha256: z.string(), fingerprint: z.string() }),
  z.discriminatedUnion('noun', [
    z.object({ noun: z.literal('plugin') }),
    z.object({ noun: z.literal('prompt'), history: z.string(), revisions: Count }),
    z.object({ noun: z.literal('corpus'), history: z.string(), revisions: Count, kind: CorpusKind, rows: Count }),
  ]),
);
export type ManifestEntry = z.infer<typeof ManifestEntry>;

export const Manifest = z.object({
  format: z.int(),
  project: z.string(),
  exportedAt: z.string(),
  items: z.array(ManifestEntry),
  /** Plugins whose source the exporter may not read. */
  withheldPlugins: z.array(z.string()),
});
export type Manifest = z.infer<typeof Manifest>;

const revision = {
  revision: Count,
  fingerprint: z.string(),
  author: Text.max(500),
  at: z.iso.datetime(),
  note: Text.nullable(),
  /** Why this version may never be released. */
  withdrawn: Text.optional(),
};

/** The lines of a history file, the oldest first. A corpus's revision is followed by its steps. */
export const PromptRevision = z.object({ ...revision, restores: Count.nullable(), source: Text });
export type PromptRevision = z.infer<typeof PromptRevision>;

export const CorpusRevision = z.object({
  ...revision,
  origin: z.enum(['edit', 'import', 'restore']),
  columns: z.array(Text),
  added: Count,
  changed: Count,
  removed: Count,
});
export type CorpusRevision = z.infer<typeof CorpusRevision>;
