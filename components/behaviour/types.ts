import type { Output } from '../api';

export type ChangesOutput = Output<'GET /releases/{id}/behaviour-changes'>;
export type ChangeOutput = ChangesOutput['items'][number];

/** Where findings are shown. `forRecord` is a report that may be printed or filed, and has nothing to press. */
export type ChangesPlace = {
  names: { live: string; candidate: string };
  forRecord?: boolean;
};
