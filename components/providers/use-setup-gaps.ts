import { useRead } from '../api';

/** What served releases need and the project lacks. Every badge on a page shares the one call. */
export const useSetupGaps = (enabled = true) => useRead('GET /setup-gaps', {}, { enabled }).data?.items ?? [];

/** Finds what makes a release's calls fail whoever makes them. A missing price stops only keys with a spend limit. */
export function useGapOf(enabled = true) {
  const gaps = useSetupGaps(enabled);
  return (id?: string) => gaps.find(({ release, kind }) => release === id && kind !== 'price');
}
