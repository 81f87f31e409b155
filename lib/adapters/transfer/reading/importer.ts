import { type Cells, type CorpusKind, toRow } from '@/lib/domain/corpus/row';
import { Problem } from '@/lib/domain/problem';
import type { Wording } from '@/lib/domain/wording';
import { emptyContents, type Format, type Imported, mergeContents, type Note } from './imported';
import type { SourceFile, Upload } from './upload';

export type FilePlace = Partial<Pick<Note, 'file' | 'line' | 'column'>>;

/** Why a file, or one prompt in it, cannot be imported. */
export class ImportError extends Error {
  constructor(
    readonly wording: Wording,
    readonly place: FilePlace = {},
  ) {
    super(wording.en);
  }
}

/** The note for an expected failure. Any other is thrown on. */
export function noteOfError(error: unknown, file: string): Note {
  const refused = { kind: 'refused', file } as const;
  if (error instanceof ImportError) return { ...refused, ...error.place, message: error.wording };
  if (error instanceof RangeError)
    return { ...refused, message: { en: 'It is too large, or nests too deeply.', zh: '内容过大，或嵌套层级过深。' } };
  if (!(error instanceof Problem)) throw error;
  const { cause, fix, errors: [fault] = [] } = error.details;
  const message = fault?.message ?? { en: error.message, zh: cause.zh + (fix?.zh ?? '') };
  return { ...refused, line: fault?.line, column: fault?.column, message };
}

/** What one file, or one prompt in it, has given so far. */
export class Importer {
  readonly found = emptyContents();

  constructor(
    readonly file: SourceFile,
    readonly upload: Upload,
    public id?: string,
  ) {}

  note(kind: Note['kind'], message: Wording, place: FilePlace = {}) {
    this.found.notes.push({ kind, file: this.file.path, id: this.id, ...place, message });
  }

  /** Reads a part that can be refused alone. It then leaves nothing behind but the reason. */
  part<Result>(
    id: string | undefined,
    read: (part: Importer) => Result,
    at?: { place: FilePlace },
  ): Result | undefined {
    const part = new Importer(this.file, this.upload, id);
    try {
      const result = read(part);
      for (const prompt of part.found.prompts) this.found.prompts.push(prompt);
      for (const corpus of part.found.corpora) this.found.corpora.push(corpus);
      for (const note of part.found.notes) this.found.notes.push(note);
      return result;
    } catch (error) {
      const note = noteOfError(error, this.file.path);
      this.found.notes.push({ ...note, id, ...(!note.line && at?.place) });
    }
  }
}

export function readImportedFile(file: SourceFile, upload: Upload, read: (reading: Importer) => void): Imported {
  const whole = new Importer(file, upload);
  whole.part(undefined, read);
  return whole.found;
}

/** A file that another one has drawn in is not imported a second time. */
export const eachFile =
  (read: (reading: Importer) => void): Format['read'] =>
  (files, upload) =>
    mergeContents(
      files
        .map((file) => (upload.drawnIn.has(file) ? undefined : readImportedFile(file, upload, read)))
        .flatMap((found, at) => (found && !upload.drawnIn.has(files[at] as SourceFile) ? found : [])),
    );

export const missingFile = (path: string): Wording => ({
  en: `"${path}" is not in the upload. Import the whole folder, or a zip of it.`,
  zh: `上传的内容中没有“${path}”。请导入整个文件夹或它的 zip 压缩包。`,
});

/** Gives the corpus's id. */
export function addCorpus(reading: Importer, name: string, kind: CorpusKind, records: Cells[]): string {
  const id = reading.upload.newId('corpus', name);
  const rows = records.map((cells) => toRow('', cells));
  const columns = new Set<string>();
  for (const row of rows) for (const column of Object.keys(row)) if (column !== '_id') columns.add(column);
  reading.found.corpora.push({ file: reading.file.path, id, kind, columns: [...columns], rows });
  return id;
}

export const cellOfValue = (value: unknown): string =>
  typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
