import type { Output } from '../api';

export type Search = Output<'GET /variants/{id}'>;
export type Result = NonNullable<Search['result']>;
export type Finalist = Result['finalists'][number];
