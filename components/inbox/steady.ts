import { useEffect, useState } from 'react';

/** Longer than the gap between two clicks that are meant for one thing. */
const READING_MS = 1000;

/** False until this has been on screen for a moment, so that a click that was meant for what came before misses it. */
export function useSeen(what: string) {
  const [seen, setSeen] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setSeen(what), READING_MS);
    return () => clearTimeout(timer);
  }, [what]);
  return seen === what;
}

/** The rows in the order in which they first came. One that has left keeps its place, until none is waiting. */
export function useSteadyRows<Row extends { id: string }>(rows: Row[] | undefined) {
  const [kept, setKept] = useState({ from: rows, rows: rows ?? [] });
  if (kept.from === rows) return kept.rows;
  const merged = rows?.length ? [...new Map([...kept.rows, ...rows].map((row) => [row.id, row])).values()] : [];
  setKept({ from: rows, rows: merged });
  return merged;
}
