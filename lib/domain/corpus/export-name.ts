import { essence } from '../detectors/similarity';

/** An export's name says its revision, so that the edited file can be merged with what was saved meanwhile. */
export const exportName = (id: string, revision: number) => `${id}.r${revision}`;

const REVISION = /\.r(\d{1,9})(?![\da-z]).*/i;

export const corpusNameIn = (fileName: string) => fileName.replace(REVISION, '').replace(/\.[a-z]+$/i, '');

/** The revision of this corpus that a file was exported from. Browsers replace a name's punctuation, and add "(1)". */
export function exportedFrom(fileName: string, id: string): number | undefined {
  const match = REVISION.exec(fileName);
  return match && essence(fileName.slice(0, match.index)) === essence(id) ? Number(match[1]) : undefined;
}
