import type { CorpusKind, Row } from '@/lib/domain/corpus/row';
import type { Wording } from '@/lib/domain/wording';
import type { SourceFile, Upload } from './upload';

/** `refused`: the file, or the prompt named, is not imported. `left_out`: a part of it is not. `changed`: it is, differently. */
export const NOTE_KINDS = ['refused', 'left_out', 'changed'] as const;

export type Note = {
  kind: (typeof NOTE_KINDS)[number];
  file: string;
  line?: number;
  column?: number;
  /** The prompt or corpus that it is about. */
  id?: string;
  message: Wording;
};

/** `revisions` are prompt files, the oldest first. */
export type FoundPrompt = {
  file: string;
  id: string;
  revisions: { source: string; note?: string }[];
  isFragment?: boolean;
};

/** A row's `_id` may be empty. */
export type FoundCorpus = { file: string; id: string; kind: CorpusKind; columns: string[]; rows: Row[] };

/** Things to save, and what could not be carried over. Every format is read into this. */
export type Imported = { prompts: FoundPrompt[]; corpora: FoundCorpus[]; notes: Note[] };

export const emptyContents = (): Imported => ({ prompts: [], corpora: [], notes: [] });

export const mergeContents = (parts: Imported[]): Imported => ({
  prompts: parts.flatMap(({ prompts }) => prompts),
  corpora: parts.flatMap(({ corpora }) => corpora),
  notes: parts.flatMap(({ notes }) => notes),
});

export type Format = {
  recognises(file: SourceFile, upload: Upload): boolean;
  /** Gets all the files that it recognised. See `eachFile` for a format whose files stand alone. */
  read(files: SourceFile[], upload: Upload): Imported;
};
