import type { Output } from '@/components/api';

export type Search = Output<'GET /variants/{id}'>;
export type Result = NonNullable<Search['result']>;
export type Finalist = Result['finalists'][number];
