import type { Database, Transaction } from '@/lib/adapters/database/client';
import { streamLines } from '@/lib/adapters/files/lines';
import type { Note } from '@/lib/adapters/transfer/reading/imported';
import { ImportError } from '@/lib/adapters/transfer/reading/importer';
import { importTooLarge, type SourceFile } from '@/lib/adapters/transfer/reading/upload';
import type { Context } from '@/lib/control/base/operation';
import { withdrawVersions } from '@/lib/control/core/releases/withdraw';
import type { Wording } from '@/lib/domain/wording';

/** One prompt or corpus of an export, on its way into a project that has never had its id. */
export type HistoryImport = Pick<Context, 'project' | 'actor'> & {
  db: Database;
  id: string;
  file: SourceFile;
  history: SourceFile;
  /** Its file is as it was exported, and so has this fingerprint. */
  untouched: string | undefined;
  note(kind: Note['kind'], message: Wording): void;
};
export type ImportedHistory = { fingerprint: string; revisions: number; rows?: number };

const LONGEST_LINE = { bytes: 32 << 20, refuse: () => importTooLarge(32, 'MB in a line', 'MB（单行）') };

/** Calls `take` with each line of a history, parsed. A line that it cannot take is refused by its number. */
export async function eachLine(history: SourceFile, take: (value: unknown) => unknown) {
  let line = 0;
  for await (const text of streamLines([history.bytes], LONGEST_LINE)) {
    line++;
    try {
      if (text.trim()) await take(JSON.parse(text.trim()));
    } catch (error) {
      if (!['SyntaxError', 'ZodError'].includes((error as Error).name)) throw error;
      throw new ImportError(
        { en: 'This line is not as Reins wrote it.', zh: '这一行已被改动或损坏。' },
        { file: history.path, line },
      );
    }
  }
}

type ExportedRevision = { author: string; at: string; note: string | null };

/** Whoever imports answers for a revision, so that a file cannot decide who may sign it. */
export const authorship = ({ project, actor, file }: HistoryImport, exported?: ExportedRevision) => ({
  project,
  authorId: actor.userId,
  importedAuthor: exported?.author ?? null,
  note: exported ? exported.note : file.path,
  createdAt: new Date(Math.min(Date.now(), exported ? Date.parse(exported.at) : Infinity)),
});

/**
 * Versions that were withdrawn stay so. Only those new to the project, or a file could withdraw what is live. Call it
 * before the revisions are stored.
 */
export async function keepWithdrawn(tx: Transaction, item: HistoryImport, reasons: Map<string, string>) {
  for (const [fingerprint, reason] of reasons) {
    const where = { project: item.project, fingerprint };
    if (!(await tx.corpusRevision.count({ where })) && !(await tx.promptRevision.count({ where })))
      await withdrawVersions(tx, item, [fingerprint], reason);
  }
}

export const idTaken = () =>
  new ImportError({ en: 'Somebody else saved this id during the import.', zh: '导入期间有其他人保存了同名内容。' });
