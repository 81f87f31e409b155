import type { Output } from '@/components/api';

export type SearchOutput = Output<'GET /variants/{id}'>;
export type SearchResultOutput = NonNullable<SearchOutput['result']>;
export type FinalistOutput = SearchResultOutput['finalists'][number];
