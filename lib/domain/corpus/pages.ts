import { fingerprint } from '../fingerprint';
import type { Row } from './row';

// These decide where pages end, and so every fingerprint. They can never change.
const USUAL_ROWS = 384;
const FEWEST_ROWS = 64;
const MOST_ROWS = 4096;
const MOST_CHARACTERS = 1 << 19;

/** What is known of a page without reading its rows. */
export type PageHead = { key: string; fingerprint: string; size: number; ids: string };
export type Page = PageHead & { rows: Row[] };

function toPage(rows: Row[]): Page {
  const content = fingerprint(
    'corpus-page',
    rows.map(({ _id, ...cells }) => cells),
  );
  const ids = rows.map(({ _id }) => _id).join(' ');
  const key = fingerprint('corpus-page-key', [content, ids]).slice(0, 32);
  return { key, fingerprint: content, size: rows.length, ids, rows };
}

/** FNV-1a, with the high bits folded in. */
function scatter(text: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) >>> 0;
}

/** Cuts rows into pages. A row's own cells decide whether a page ends there, so an insertion moves no later cut. */
export function createCutter() {
  let open: Row[] = [];
  let characters = 0;

  function close(): Page[] {
    const rows = open;
    open = [];
    characters = 0;
    return rows.length ? [toPage(rows)] : [];
  }

  function feed(rows: Row[]): Page[] {
    const pages: Page[] = [];
    for (const row of rows) {
      let sum = 0;
      for (const [column, cell] of Object.entries(row)) {
        if (column === '_id') continue;
        sum += scatter(cell);
        characters += cell.length;
      }
      open.push(row);
      const isCut = open.length >= FEWEST_ROWS && sum % USUAL_ROWS === 0;
      if (isCut || open.length >= MOST_ROWS || characters >= MOST_CHARACTERS) pages.push(...close());
    }
    return pages;
  }

  return { feed, close, isBetweenPages: () => !open.length };
}

export function cutPages(rows: Row[]): Page[] {
  const cutter = createCutter();
  return [...cutter.feed(rows), ...cutter.close()];
}

export const corpusFingerprint = (pages: PageHead[]) =>
  fingerprint(
    'corpus',
    pages.map((page) => page.fingerprint),
  );
