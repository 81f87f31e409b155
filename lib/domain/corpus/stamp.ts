import { fingerprint } from '../fingerprint';

/**
 * What an export carries to say where it came from, such as `r12-9f86d081-4c7e01b2`: its revision, a check that the
 * revision is this corpus's, and a part that tells it from every other export. A CSV's says so, since a
 * spreadsheet converts its cells, whatever it is then saved as.
 */
export const STAMP = /\br\d{1,9}[- ][\da-f]{8}[- ][\da-f]{8}([- ]csv)?\b/i;

type Revision = { corpus: string; number: number; fingerprint: string };

const prefixOf = (revision: Revision) =>
  `r${revision.number}-${fingerprint('corpus-stamp', [revision.corpus, revision.fingerprint]).slice(0, 8)}-`;

export const newStamp = (revision: Revision, format: string) =>
  prefixOf(revision) + crypto.randomUUID().slice(0, 8) + (format === 'csv' ? '-csv' : '');
export const isCsvStamp = (stamp: string) => stamp.endsWith('-csv');
export const isStampOf = (stamp: string, revision: Revision) => stamp.startsWith(prefixOf(revision));
export const revisionIn = (stamp: string) => Number.parseInt(stamp.slice(1), 10);
