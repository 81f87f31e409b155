import type { Output } from '@/components/api';
import type { Edits } from '@/lib/domain/corpus/edits';

export type Report = Output<'GET /bundles/{fingerprint}/quality'>;
export type Finding = Report['findings'][number];
export type Waiver = Report['waivers'][number];
export type Sample = Finding['samples'][number];

/** A corpus as its editor sees it: a revision, and unsaved edits on top. */
export type DraftProps = { corpus: string; base?: number; edits?: Edits };

export const keyOf = ({ corpus, check, prompts }: Finding) => JSON.stringify([corpus, check, prompts]);
