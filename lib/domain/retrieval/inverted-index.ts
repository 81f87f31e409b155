import { readTerms, weightOf } from './terms';

/** An inverted index over one column, in typed arrays: compact, and quick to pass between threads. */
export type InvertedIndex = {
  /** A hash table of terms, with open addressing. A term's place in it is its slot. */
  terms: Int32Array;
  /** The rows that hold the term in slot `s` are `rows[starts[s]]` up to `rows[starts[s + 1]]`, ascending. */
  starts: Int32Array;
  rows: Int32Array;
  /** For each common term's slot, one bit for each row: quicker to ask than its long list. */
  bitmaps: Map<number, Int32Array>;
  /** For each row, the weight of all its terms. */
  masses: Float32Array;
  /** For each row, what a match is multiplied by: less in a longer row. */
  scales: Float32Array;
};

function slotOf(terms: Int32Array, term: number): number {
  const mask = terms.length - 1;
  let slot = (term >>> 3) & mask;
  while (terms[slot] !== 0 && terms[slot] !== term) slot = (slot + 1) & mask;
  return slot;
}

/** As if the corpus had this many more rows about other things, so that a tiny one still tells terms apart. */
const UNSEEN_ROWS = 20;

const rarity = (holders: number, rows: number) => Math.log((rows + UNSEEN_ROWS + 1) / (holders + 0.5)) ** 0.7;

function doubled(values: Int32Array): Int32Array<ArrayBuffer> {
  const larger = new Int32Array(values.length * 2);
  larger.set(values);
  return larger;
}

/** Every text's distinct terms, end to end. */
function readAll(texts: string[], fine: boolean) {
  let all = new Int32Array(1024);
  let size = 0;
  let terms = new Int32Array(1024);
  let lastRows = new Int32Array(1024);
  let distinct = 0;
  let row = 0;

  function grow() {
    const [oldTerms, oldRows] = [terms, lastRows];
    [terms, lastRows] = [new Int32Array(terms.length * 2), new Int32Array(terms.length * 2)];
    oldTerms.forEach((term, old) => {
      if (!term) return;
      const slot = slotOf(terms, term);
      terms[slot] = term;
      lastRows[slot] = oldRows[old] as number;
    });
  }

  function add(term: number) {
    const slot = slotOf(terms, term);
    if (lastRows[slot] === row) return;
    lastRows[slot] = row;
    if (size === all.length) all = doubled(all);
    all[size++] = term;
    if (terms[slot]) return;
    terms[slot] = term;
    if (++distinct * 2 > terms.length) grow();
  }

  const read = texts.map((text) => {
    row++;
    return { start: size, unspaced: readTerms(text, fine, add), end: size };
  });
  return { terms, read, slots: all.subarray(0, size).map((term) => slotOf(terms, term)) };
}

const COMMON_SHARE = 1 / 64;
const COMMON_LEAST = 32;

function mapCommonTerms(starts: Int32Array, rows: Int32Array, count: number) {
  const bitmaps = new Map<number, Int32Array>();
  const least = Math.max(COMMON_LEAST, COMMON_SHARE * count);
  for (let slot = 0; slot + 1 < starts.length; slot++) {
    const [start, end] = [starts[slot] as number, starts[slot + 1] as number];
    if (end - start < least) continue;
    const bitmap = new Int32Array(Math.ceil(count / 32));
    for (const row of rows.subarray(start, end)) (bitmap[row >>> 5] as number) |= 1 << row;
    bitmaps.set(slot, bitmap);
  }
  return bitmaps;
}

export function buildInvertedIndex(texts: string[], fine: boolean): InvertedIndex {
  const { terms, read, slots } = readAll(texts, fine);
  const holders = new Int32Array(terms.length);
  for (let at = 0; at < slots.length; at++) (holders[slots[at] as number] as number)++;
  const starts = new Int32Array(terms.length + 1);
  const weights = new Float32Array(terms.length);
  holders.forEach((count, slot) => {
    starts[slot + 1] = (starts[slot] as number) + count;
    if (count) weights[slot] = weightOf(terms[slot] as number) * rarity(count, texts.length);
  });

  const rows = new Int32Array(slots.length);
  const next = starts.slice();
  const masses = Float32Array.from(read, ({ start, end }, row) => {
    let mass = 0;
    for (let at = start; at < end; at++) {
      const slot = slots[at] as number;
      rows[(next[slot] as number)++] = row;
      mass += weights[slot] as number;
    }
    return mass;
  });
  const usual = masses.reduce((sum, mass) => sum + mass, 0) / texts.length;
  // A short Chinese row shares a character with almost anything, so being short earns it less.
  const brevity = (row: number) => 0.45 - 0.15 * (read[row]?.unspaced ?? 0);
  const scales = masses.map((mass, row) => (mass ? (usual / (mass + (fine ? 0 : usual))) ** brevity(row) : 0));
  return { terms, starts, rows, bitmaps: mapCommonTerms(starts, rows, texts.length), masses, scales };
}

/** One term of a query, and the rows that hold it. */
export type Postings = {
  field: InvertedIndex;
  term: number;
  start: number;
  end: number;
  bitmap?: Int32Array;
  weight: number;
  cost: number;
};

export function postingsOf(field: InvertedIndex, term: number): Postings {
  const slot = slotOf(field.terms, term);
  const [start, end] = [field.starts[slot] as number, field.starts[slot + 1] as number];
  const weight = weightOf(term) * rarity(end - start, field.masses.length);
  return { field, term, start, end, bitmap: field.bitmaps.get(slot), weight, cost: (end - start) / weight };
}

export function postingsInclude({ field: { rows }, start, end, bitmap }: Postings, row: number): boolean {
  if (bitmap) return ((bitmap[row >>> 5] as number) & (1 << row)) !== 0;
  let at = start;
  // A binary search without a branch to mispredict.
  for (let size = end - start; size > 1; ) {
    const half = size >>> 1;
    at += half & (((rows[at + half] as number) - row - 1) >> 31);
    size -= half;
  }
  return at < end && rows[at] === row;
}
