import { fingerprint } from '../fingerprint';

/**
 * What an export carries to say where it came from, such as `r12-9f86d081-4c7e01b2`: its revision, a check that the
 * revision is this corpus's, and a part that tells it from every other export.
 */
export const STAMP = /\br\d{1,9}-[\da-f]{8}-[\da-f]{8}\b/i;

type Revision = { corpus: string; number: number; fingerprint: string };

const prefixOf = (revision: Revision) =>
  `r${revision.number}-${fingerprint('corpus-stamp', [revision.corpus, revision.fingerprint]).slice(0, 8)}-`;

export const newStamp = (revision: Revision) => prefixOf(revision) + crypto.randomUUID().slice(0, 8);
export const isStampOf = (stamp: string, revision: Revision) => stamp.startsWith(prefixOf(revision));
export const revisionIn = (stamp: string) => Number.parseInt(stamp.slice(1), 10);
