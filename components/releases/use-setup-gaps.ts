'use client';

import { useRead } from '../api';

/** What served releases need and the project lacks. Every badge on a page shares the one call. */
export const useSetupGaps = (enabled = true) => useRead('GET /setup-gaps', {}, { enabled }).data?.items ?? [];
