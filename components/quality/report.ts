import type { Output } from '@/components/api';
import type { Edits } from '@/lib/domain/corpus/edits';

export type QualityReportOutput = Output<'GET /bundles/{fingerprint}/quality'>;
export type FindingOutput = QualityReportOutput['findings'][number];
export type WaiverOutput = QualityReportOutput['waivers'][number];
export type SampleOutput = FindingOutput['samples'][number];

/** A corpus as its editor sees it: a revision, and unsaved edits on top. */
export type DraftProps = { corpus: string; base?: number; edits?: Edits };

export const qualityFindingKey = ({ corpus, check, prompts }: FindingOutput) =>
  JSON.stringify([corpus, check, prompts]);
