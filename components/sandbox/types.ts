import type { Output } from '../api';

export type Report = Output<'GET /releases/{id}/sandbox'>;
export type Reply = Report['replies'][number];
/** What to call the two sides, where they are not live and a release. */
export type Named = { names?: { live: string; candidate: string } };
export type Measure = Report['measures'][number];
