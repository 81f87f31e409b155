import { characterTable } from '../character-table';
import { BARRIER } from './read';
import { eachToken, weightOf } from './tokens';

/** The tokens of all replies in one row. A position is a place in that row. */
export type TokenTable = {
  texts: string[];
  /** 0 stands between replies, and at a barrier. */
  ids: Int32Array;
  replyAt: Int32Array;
  /** Where each token lies in its reply. */
  starts: Uint16Array;
  ends: Uint16Array;
  /** 1 where a clause ends before the position. */
  breaks: Uint8Array;
  /** Each reply's first position, and one more at the end. */
  firsts: Int32Array;
  /** By id. */
  weights: number[];
  /** Every position, grouped by id. An id's group starts at `offsets[id]`. */
  positions: Int32Array;
  offsets: Int32Array;
};

const endsClause = characterTable((character) => /[\n\r\f.,;:!?。，；：！？…~～|()（）【】[\]—]/.test(character));
const isDigit = (code: number) => code >= 48 && code <= 57;

function hasBreak(text: string, from: number, to: number): boolean {
  if (to - from === 1 && isDigit(text.charCodeAt(from - 1)) && isDigit(text.charCodeAt(to))) return text[from] === '\n';
  for (let at = from; at < to; at++) if (endsClause(text.charCodeAt(at))) return true;
  return false;
}

function groupById(ids: Int32Array, kinds: number) {
  const offsets = new Int32Array(kinds + 1);
  for (let at = 0; at < ids.length; at++) (offsets[(ids[at] as number) + 1] as number)++;
  for (let id = 0; id < kinds; id++) (offsets[id + 1] as number) += offsets[id] as number;
  const [positions, next] = [new Int32Array(ids.length), offsets.slice()];
  for (let at = 0; at < ids.length; at++) positions[(next[ids[at] as number] as number)++] = at;
  return { positions, offsets };
}

export function tabulate(texts: string[]): TokenTable {
  const room = texts.reduce((sum, { length }) => sum + length + 1, 2);
  const [ids, replyAt, firsts] = [new Int32Array(room), new Int32Array(room), new Int32Array(texts.length + 1)];
  const [starts, ends, breaks] = [new Uint16Array(room), new Uint16Array(room), new Uint8Array(room)];
  const weights = [0];
  const [words, characters] = [new Map<string, number>(), new Int32Array(0x10000)];
  function idOf(token: string): number {
    const known = token.length === 1 ? characters[token.charCodeAt(0)] : words.get(token);
    if (known) return known;
    if (token.length === 1) characters[token.charCodeAt(0)] = weights.length;
    else words.set(token, weights.length);
    return weights.push(weightOf(token)) - 1;
  }

  let size = 1;
  texts.forEach((text, reply) => {
    firsts[reply] = size;
    let [read, barrier] = [0, text.indexOf(BARRIER)];
    eachToken(text, (token, start, end) => {
      if (barrier >= 0 && barrier < start) {
        if (read) breaks[size++] = 1;
        barrier = text.indexOf(BARRIER, start);
      }
      if (!read || (start > read && hasBreak(text, read, start))) breaks[size] = 1;
      ids[size] = idOf(token);
      replyAt[size] = reply;
      starts[size] = start;
      ends[size++] = end;
      read = end;
    });
    breaks[size++] = 1;
  });
  firsts[texts.length] = size;
  const index = groupById(ids.subarray(0, size), weights.length);
  return { texts, ids, replyAt, starts, ends, breaks, firsts, weights, ...index };
}

export const tokensIn = ({ firsts }: TokenTable, reply: number): number =>
  (firsts[reply + 1] as number) - (firsts[reply] as number) - 1;
