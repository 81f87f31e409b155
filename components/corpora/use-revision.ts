import { useCallback, useEffect, useRef, useState } from 'react';
import { useApi } from '@/components/api';
import type { Row } from '@/lib/domain/corpus/row';

/** While `share` is under 1, `rows` holds only the first of them. */
export type LoadedRevision = { number: number; columns: string[]; rows: Row[]; share: number };

const FIRST_PAGES = 2;
const PAGES_AT_ONCE = 32;

type Wanted = {
  latest?: number;
  /** The revision that a draft was made on, whose rows are needed too. */
  started?: number;
  /** Stay on the revision that is shown. */
  isHeld?: boolean;
};

/** The latest revision's rows. Pages are kept by key, so moving to another revision fetches only what differs. */
export function useRevision(id: string, { latest, started = 0, isHeld }: Wanted) {
  const api = useApi();
  const known = useRef(new Map<string, Row[]>());
  const read = useRef(new Map<number, string[]>());
  const [revision, setRevision] = useState<LoadedRevision>();
  const [error, setError] = useState<Error>();

  const rowsOf = useCallback(
    (keys: string[]) => ([] as Row[]).concat(...keys.map((key) => known.current.get(key) ?? [])),
    [],
  );

  const load = useCallback(
    async (number: number, onPart?: (part: LoadedRevision) => void): Promise<LoadedRevision> => {
      const { columns, pages } = await api.call('GET /corpora/{id}/revisions/{revision}', { id, revision: number });
      const missing = pages.filter((key) => !known.current.has(key));
      for (let done = 0; done < missing.length; ) {
        const keys = missing.slice(done, done + (done ? PAGES_AT_ONCE : FIRST_PAGES));
        const input = { id, revision: number, keys: keys.join() };
        const found = await api.readJsonFile<Row[][]>(api.url('GET /corpora/{id}/revisions/{revision}/pages', input));
        for (const [at, key] of keys.entries()) known.current.set(key, found[at] ?? []);
        done += keys.length;
        const ready = pages.indexOf(missing[done] ?? '');
        if (ready > 0) onPart?.({ number, columns, rows: rowsOf(pages.slice(0, ready)), share: ready / pages.length });
      }
      read.current.set(number, pages);
      return { number, columns, rows: rowsOf(pages), share: 1 };
    },
    [api, id, rowsOf],
  );

  const shown = revision?.share === 1 ? revision.number : 0;
  const wanted = latest && Math.max(isHeld && shown ? 0 : latest, shown, started);
  const isShown = shown === wanted && (!started || read.current.has(started));
  useEffect(() => {
    if (wanted === undefined || isShown || error) return;
    let isWanted = true;
    // A whole revision stays on screen until the next is whole too.
    const show = (next: LoadedRevision) =>
      isWanted && setRevision((last) => (next.share < 1 && last?.share === 1 ? last : next));
    // Side by side, so that the revision is whole only once the draft can be put on top of it.
    const earlier = started && started !== wanted && !read.current.has(started) && load(started);
    Promise.all([load(wanted, show), earlier]).then(
      ([next]) => show(next),
      (failure) => isWanted && setError(failure),
    );
    return () => {
      isWanted = false;
    };
  }, [wanted, started, isShown, error, load]);

  /** The rows of a revision that has been read. */
  function rowsAt(number: number) {
    const pages = read.current.get(number);
    return pages && rowsOf(pages);
  }

  return { revision, setRevision, load, rowsAt, error, retry: () => setError(undefined) };
}
