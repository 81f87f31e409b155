import type { Output } from '../api';

export type Report = Output<'GET /releases/{id}/sandbox'>;
export type Reply = Report['replies'][number];
export type Measure = Report['measures'][number];
