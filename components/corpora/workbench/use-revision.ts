'use client';

import { useCallback, useEffect, useRef, useState } from 'react';
import { useApi } from '@/components/api';
import type { Row } from '@/lib/domain/corpus/row';

/** While `share` is under 1, `rows` holds only the first of them. */
export type Revision = { number: number; columns: string[]; rows: Row[]; share: number };

const FIRST_PAGES = 2;
const PAGES_AT_ONCE = 32;

/** A revision's rows. Pages are kept by key, so moving to another revision fetches only what differs. */
export function useRevision(id: string, wanted: number | undefined) {
  const api = useApi();
  const known = useRef(new Map<string, Row[]>());
  const [revision, setRevision] = useState<Revision>();
  const [error, setError] = useState<Error>();

  const load = useCallback(
    async (number: number, onPart?: (part: Revision) => void): Promise<Revision> => {
      const { columns, pages } = await api.call('GET /corpora/{id}/revisions/{revision}', { id, revision: number });
      const missing = pages.filter((key) => !known.current.has(key));
      const rowsOf = (keys: string[]) => ([] as Row[]).concat(...keys.map((key) => known.current.get(key) ?? []));
      for (let done = 0; done < missing.length; ) {
        const keys = missing.slice(done, done + (done ? PAGES_AT_ONCE : FIRST_PAGES));
        const input = { id, revision: number, keys: keys.join() };
        const found = (await api.call('GET /corpora/{id}/revisions/{revision}/pages', input)) as unknown as Row[][];
        for (const [at, key] of keys.entries()) known.current.set(key, found[at] ?? []);
        done += keys.length;
        const ready = pages.indexOf(missing[done] ?? '');
        if (ready > 0) onPart?.({ number, columns, rows: rowsOf(pages.slice(0, ready)), share: ready / pages.length });
      }
      return { number, columns, rows: rowsOf(pages), share: 1 };
    },
    [api, id],
  );

  const isShown = revision?.share === 1 && revision.number === wanted;
  useEffect(() => {
    if (wanted === undefined || isShown || error) return;
    let isWanted = true;
    // A whole revision stays on screen until the next is whole too.
    const show = (next: Revision) =>
      isWanted && setRevision((last) => (next.share < 1 && last?.share === 1 ? last : next));
    load(wanted, show).then(show, (failure) => isWanted && setError(failure));
    return () => {
      isWanted = false;
    };
  }, [wanted, isShown, error, load]);

  return { revision, setRevision, load, error, retry: () => setError(undefined) };
}
