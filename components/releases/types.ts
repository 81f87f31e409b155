import type { Output } from '../api';

export type ReleaseOutput = Output<'GET /releases/{id}'>;
export type CanaryResultsOutput = Output<'GET /releases/{id}/results'>;
export type ReleaseProps = { release: ReleaseOutput };
export type ReleaseDialogProps = ReleaseProps & { onClose(): void };
