import type { Output } from '../api';

export type Release = Output<'GET /releases/{id}'>;
export type Results = Output<'GET /releases/{id}/results'>;
export type Of = { release: Release };
export type Asking = Of & { onClose(): void };
