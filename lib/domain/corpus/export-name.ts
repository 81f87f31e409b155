import { lettersOf } from '../detectors/similarity';

export const exportName = (id: string, revision: number) => `${id}.r${revision}`;

const REVISION = /\.r(\d{1,9})(?![\da-z]).*/i;

export const corpusNameIn = (fileName: string) => fileName.replace(REVISION, '').replace(/\.[a-z]+$/i, '');

/** The revision of this corpus that a file is named after. Browsers replace a name's punctuation, and add "(1)". */
export function revisionNamed(fileName: string, id: string): number | undefined {
  const match = REVISION.exec(fileName);
  const stem = fileName.slice(0, match?.index).replace(/^(副本|copy of)/i, '');
  return match && lettersOf(stem) === lettersOf(id) ? Number(match[1]) : undefined;
}
