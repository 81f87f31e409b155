import type { Output } from '../api';

export type SandboxReportOutput = Output<'GET /releases/{id}/sandbox'>;
export type SandboxReplyOutput = SandboxReportOutput['replies'][number];
/** What to call the two sides, where they are not live and a release. */
export type SideNamesProps = { names?: { live: string; candidate: string } };
export type MeasureOutput = SandboxReportOutput['measures'][number];
