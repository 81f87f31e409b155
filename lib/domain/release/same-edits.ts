import { diffArrays } from 'diff';
import { isObject } from '../json';

/** A prompt's document or a corpus's rows, before and after some edits. */
export type BeforeAndAfter = { before: unknown; after: unknown };

/** After a line's end, a clause's punctuation, or Chinese punctuation, which no space follows. */
const CLAUSE_END = /\n|(?<=[.!?;,])\s|(?<=[。！？；，])/;
const NAMES = ['_id', 'name', 'id', 'target', 'type', 'role'];

/** The clauses and values at each place. A list's items go by name, so that moving one changes nothing. */
function piecesOf(value: unknown, place = '', pieces = new Map<string, string[]>()) {
  if (Array.isArray(value)) {
    for (const item of value) {
      const name = isObject(item) ? NAMES.map((key) => item[key]).find((one) => typeof one === 'string') : '';
      piecesOf(item, `${place}[${name ?? ''}]`, pieces);
    }
  } else if (isObject(value)) {
    for (const [key, inner] of Object.entries(value)) piecesOf(inner, `${place}.${key}`, pieces);
  } else {
    // In brackets, or 0.75 would hold 0.7.
    const found = typeof value === 'string' ? value.split(CLAUSE_END).map((clause) => clause.trim()) : [`(${value})`];
    (pieces.get(place) ?? pieces.set(place, []).get(place))?.push(...found.filter(Boolean));
  }
  return pieces;
}

/** What was put in, and what was taken out with nothing in its stead. */
function editsOf(before: string[], after: string[]) {
  const runs = diffArrays(before, after);
  return {
    added: runs.flatMap(({ added, value }) => (added ? value : [])),
    dropped: runs.flatMap(({ removed, value }, at) => (removed && !runs[at + 1]?.added ? value : [])),
  };
}

const countOf = (piece: string, pieces: string[]) => pieces.filter((one) => one === piece).length;
const holds = (pieces: string[], piece: string) => pieces.some((one) => one.includes(piece));

/** Whether `later` makes any of the edits that `earlier` made. It reads the content, so an undo by hand counts too. */
export function repeatsEdits(earlier: BeforeAndAfter, later: BeforeAndAfter): boolean {
  const [before, after] = [piecesOf(earlier.before), piecesOf(earlier.after)];
  const [live, candidate] = [piecesOf(later.before), piecesOf(later.after)];
  return [...new Set([...before.keys(), ...after.keys()])].some((place) => {
    const { added, dropped } = editsOf(before.get(place) ?? [], after.get(place) ?? []);
    const [was, is] = [live.get(place) ?? [], candidate.get(place) ?? []];
    return (
      added.some((piece) => countOf(piece, is) > countOf(piece, was) || (holds(is, piece) && !holds(was, piece))) ||
      dropped.some((piece) => countOf(piece, is) < countOf(piece, was))
    );
  });
}
