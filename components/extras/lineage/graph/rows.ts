import type { Output } from '@/components/api';

export type LineageOutput = Output<'GET /prompts/{id}/lineage'>;
export type LineageRevisionOutput = LineageOutput['revisions'][number];
export type LineageReleaseOutput = LineageOutput['releases'][number];

/** A revision with its releases, or a run of plain revisions, named by its latest. */
type VersionGraphRow = { revision: LineageRevisionOutput; releases: LineageReleaseOutput[]; folded: number };

const FEWEST_FOLDED = 3;

/** Folds each run of revisions that nothing else points at, unless it has been opened. */
export function versionGraphRows({ revisions, releases }: LineageOutput, opened: number[]): VersionGraphRow[] {
  const released = new Map<number, LineageReleaseOutput[]>();
  for (const release of releases) released.set(release.revision, [...(released.get(release.revision) ?? []), release]);
  const marked = new Set([
    ...released.keys(),
    revisions[0]?.number,
    ...revisions.flatMap(({ number, restores, variant }) =>
      restores || variant ? [number, restores, variant?.of] : [],
    ),
  ]);
  const runs: LineageRevisionOutput[][] = [];
  for (const [at, revision] of revisions.entries()) {
    if (marked.has(revision.number) || marked.has(revisions[at - 1]?.number)) runs.push([]);
    runs.at(-1)?.push(revision);
  }
  return runs.flatMap((run) => {
    const revision = run[0] as LineageRevisionOutput;
    if (run.length >= FEWEST_FOLDED && !opened.includes(revision.number))
      return [{ revision, releases: [], folded: run.length }];
    return run.map((one) => ({ revision: one, releases: released.get(one.number) ?? [], folded: 0 }));
  });
}

/** The first rows, as far as they fit in so many lines. Each release takes one. */
export function firstLines(rows: VersionGraphRow[], lines: number) {
  const kept: VersionGraphRow[] = [];
  let left = lines;
  for (const row of rows) {
    if (left <= 0) return { kept, hasMore: true };
    kept.push({ ...row, releases: row.releases.slice(0, left) });
    left -= row.releases.length || 1;
  }
  return { kept, hasMore: left < 0 };
}
