import type { Row } from '../corpus/row';
import { matchesParaphrases, relatedSupport, type Searchable, type Texts, unrelatedSupport } from './calibration';
import type { EmbeddedRows } from './fusion';
import { REFERENCE, SCRIPTS, type ScriptKind, scriptOfText } from './reference';
import { centreAll, meanOf, type Points } from './vectors';
import { buildIndex, wordingsOf } from './words';

/** A corpus as one model sees it, with an entry for each text that finds a row. */
export type Entries = EmbeddedRows & {
  mean: Float32Array;
  /** How many texts have no embedding. */
  refused: number;
  /** Whether some are in a language that the model does not know. They get no entry either. */
  hasForeign: boolean;
  /** By the script of the message. */
  scripts: Record<ScriptKind, { reference: Points; threshold: number; understood: boolean }>;
};

const PASSAGE = 200;
const PART = 400;
// The rest if it fits, else up to the last sentence that does, else as much as fits.
const PARTS = new RegExp(`.{1,${PART}}$|.{${PART / 4},${PART}}(?:[\\n。！？]|[.!?] )|.{1,${PART}}`, 'gsu');
const MOST_EMBEDDED = 2000;

export const clipForEmbedding = (text: string, most = MOST_EMBEDDED): string =>
  text.trim().slice(0, most).toWellFormed();

/** One embedding blurs a long passage, and a small model reads only its start. Parts end where sentences do. */
const partsOf = (passage: string): string[] =>
  passage.length > PART ? (clipForEmbedding(passage).match(PARTS) ?? []) : [];

/** A question is best matched with a question. A passage is also matched by what it says, whole and in parts. */
function textsOf(row: Row): string[] {
  const { input, output } = row;
  const passages = input.trim() && output.length < PASSAGE ? [] : [output, ...partsOf(output)];
  return [input, ...passages.map((passage) => `${input}\n${passage}`), ...wordingsOf(row)]
    .map((text) => clipForEmbedding(text))
    .filter(Boolean);
}

/** Every text that `buildEntries` asks for, once. */
export const textsToEmbed = (rows: Row[]): string[] => [
  ...new Set([...Object.values(REFERENCE).flat(), ...rows.flatMap(textsOf)]),
];

/** A text that repeats another with the same answer gets no entry, or copies would crowd out all other rows. */
function listEntries(rows: Row[], isUsable: (text: string) => boolean) {
  const answers = new Map<string, { first: number; texts: Set<string> }>();
  const entries: { text: string; owner: number; answer: number }[] = [];
  const starts = new Int32Array(rows.length + 1);
  rows.forEach((row, owner) => {
    const answer = answers.get(row.output) ?? { first: owner, texts: new Set() };
    answers.set(row.output, answer);
    for (const text of textsOf(row)) {
      if (isUsable(text) && !answer.texts.has(text)) entries.push({ text, owner, answer: answer.first });
      answer.texts.add(text);
    }
    starts[owner + 1] = entries.length;
  });
  return { entries, starts };
}

/** The reference as a corpus, in which the two wordings of a message have one answer. */
function pairsOf(reference: Texts): Searchable {
  const starts = Int32Array.from({ length: reference.texts.length + 1 }, (_, at) => at);
  const index = buildIndex(reference.texts.map((input) => ({ input, output: '' })));
  return { ...reference, index, starts, owners: starts, answers: starts.map((at) => at >> 1) };
}

/** Takes time in proportion to the rows. A text that the model refused has an empty embedding, and is left out. */
export function buildEntries(rows: Row[], embeddingOf: (text: string) => Int8Array): Entries {
  const size = Math.max(...REFERENCE.spaced.map((text) => embeddingOf(text).length));
  const isEmbedded = (text: string) => embeddingOf(text).length === size;
  const embedded = (texts: string[], mean = meanOf(texts.map(embeddingOf), size)) => ({
    texts,
    points: centreAll(texts.map(embeddingOf), mean),
  });
  const known = SCRIPTS.filter((script) => matchesParaphrases(embedded(REFERENCE[script])));
  // A model that knows neither language may know the corpus's own.
  const isForeign = (text: string) => known.length === 1 && scriptOfText(text) !== known[0];
  const { entries, starts } = listEntries(rows, (text) => isEmbedded(text) && !isForeign(text));
  const texts = entries.map(({ text }) => text);
  const unspaced = texts.filter((text) => scriptOfText(text) === 'unspaced');
  const main = 2 * unspaced.length > texts.length ? 'unspaced' : 'spaced';
  // With the reference in the mean, a corpus of one row has something left.
  const mean = meanOf([...texts, ...REFERENCE[main]].map(embeddingOf), size);
  const { points } = embedded(texts, mean);
  const owners = Int32Array.from(entries, ({ owner }) => owner);
  const owned = { points, starts, owners, answers: Int32Array.from(entries, ({ answer }) => answer) };
  const corpus = { ...owned, texts, index: buildIndex(rows) };
  const related = relatedSupport(corpus, pairsOf(embedded(REFERENCE[main])));
  function calibrate(script: ScriptKind) {
    const reference = embedded(REFERENCE[script], mean);
    // A corpus of small talk is about the reference too, and there its own rows set the limit.
    const threshold = Math.min(unrelatedSupport(corpus, reference), related);
    return { reference: reference.points, threshold, understood: known.includes(script) };
  }
  const all = rows.flatMap(textsOf);
  return {
    ...owned,
    mean,
    refused: all.filter((text) => !isEmbedded(text)).length,
    hasForeign: all.some(isForeign),
    scripts: { spaced: calibrate('spaced'), unspaced: calibrate('unspaced') },
  };
}
