import { type Cells, cellOf } from '../corpus/row';
import { buildInvertedIndex, type InvertedIndex, type Postings, postingsInclude, postingsOf } from './inverted-index';
import { isContentTerm, isWordlike, readTerms } from './terms';
import { type Scored, TopScores } from './top-scores';

/** The fields hold an entry for each row, then one for each other wording of a question. `owners` has each entry's row. */
export type Index = {
  inputs: InvertedIndex;
  outputs: InvertedIndex;
  owners: Int32Array;
  /** Room for a search, which runs to its end without a pause. All zero between searches. */
  sums: { questions: Float32Array; answers: Float32Array };
};

/** Only this much of a cell or a query is read. */
const MOST_READ = 4000;
/** A term in a row's answer, against one in its question. */
const ANSWER_WEIGHT = 0.5;
/** The rarest terms choose the shortlist, until they have visited this many rows; the rest only score it. */
const visitsFor = (rows: number) => 12_000 + rows * 0.8;
const SHORTLIST = 32;
const MOST_COMMON_TERMS = 100;
/** Unless some row is this close, the corpus has nothing on the query. */
const CLOSE = 0.15;
/** The least share of the query's telling terms that a loosely matching row must hold. */
const SUBJECT = 0.11;
/** A match is plain from this closeness, or when an answer or a passage holds this share of the query. */
const PLAIN = { closeness: 0.55, answer: 0.5, passage: 0.6 };

const WORDINGS_COLUMN = /^(?:similar[ _]?questions?|(?:相似|扩展|其他)[问問][题題法]?)$/i;

/** FAQ sheets list other ways to ask a row's question in a column of their own. */
export function wordingsOf(row: Cells): string[] {
  const column = Object.keys(row).find((name) => WORDINGS_COLUMN.test(name));
  return column
    ? cellOf(row, column)
        .slice(0, MOST_READ)
        .split(/[\n|｜;；]/)
        .filter((wording) => wording.trim())
    : [];
}

export function buildIndex(rows: { input: string; output: string }[]): Index {
  // A passage without a heading is its own question.
  const inputs = rows.map(({ input, output }) => (input.trim() || output).slice(0, MOST_READ));
  const outputs = rows.map(({ input, output }) => (input.trim() ? output.slice(0, MOST_READ) : ''));
  const owners = [...rows.keys()];
  for (const [at, row] of rows.entries())
    for (const wording of wordingsOf(row)) {
      inputs.push(wording);
      outputs.push('');
      owners.push(at);
    }
  const sums = { questions: new Float32Array(owners.length), answers: new Float32Array(owners.length) };
  return {
    inputs: buildInvertedIndex(inputs, true),
    outputs: buildInvertedIndex(outputs, false),
    owners: Int32Array.from(owners),
    sums,
  };
}

function visit(totals: Float32Array, { field: { rows }, start, end, weight }: Postings) {
  for (let at = start; at < end; at++) (totals[rows[at] as number] as number) += weight;
}

/** The best rows, each with the weight that its question and its answer share with the query. */
function shortlist({ inputs, outputs, sums }: Index, rarestFirst: Postings[], size: number) {
  const count = inputs.scales.length;
  const { questions, answers } = sums;
  let visited = 0;
  for (let left = visitsFor(count); left > 0 && visited < rarestFirst.length; visited++) {
    const lookup = rarestFirst[visited] as Postings;
    visit(lookup.field === inputs ? questions : answers, lookup);
    left -= lookup.end - lookup.start;
  }
  const best = new TopScores(size);
  const [questionScales, answerScales] = [inputs.scales, outputs.scales];
  for (let row = 0; row < count; row++) {
    const score =
      (questions[row] as number) * (questionScales[row] as number) +
      (answers[row] as number) * (answerScales[row] as number);
    if (score > best.floor) best.offer(row, score);
  }
  const found = best.items.map(({ at }) => ({ at, question: questions[at] as number, answer: answers[at] as number }));
  questions.fill(0);
  answers.fill(0);
  for (const lookup of rarestFirst.slice(visited, visited + MOST_COMMON_TERMS))
    for (const row of found) {
      if (!postingsInclude(lookup, row.at)) continue;
      if (lookup.field === inputs) row.question += lookup.weight;
      else row.answer += lookup.weight;
    }
  return found;
}

function lookUpAll(field: InvertedIndex, query: string, fine: boolean) {
  const terms = new Set<number>();
  readTerms(query, fine, (term) => terms.add(term));
  return [...terms].map((term) => postingsOf(field, term));
}

const weigh = (lookups: Postings[]) => lookups.reduce((sum, { weight }) => sum + weight, 0);

/** "Can I have a latte, please" shares much with "Can I have a refund, please", and none of it matters. */
function sharesSubject(lookups: Postings[], row: number): boolean {
  const telling = lookups.filter(({ term }) => isContentTerm(term));
  const held = telling.filter((lookup) => postingsInclude(lookup, row));
  const least = held.some(({ term }) => isWordlike(term)) ? SUBJECT : 2 * SUBJECT;
  return weigh(held) > least * weigh(telling);
}

/** `score` only ranks. */
export type Candidate = Scored & {
  /** From 0 to 1, whatever the corpus. */
  closeness: number;
  /** Its words leave no doubt, whatever a model says: it may not know a name or a product code. */
  plain?: boolean;
  /** Its answer has won a vote already. */
  leads?: boolean;
};

/** The rows that share most with the query, best first. */
export function matchWords(index: Index, question: string, top: number): Candidate[] {
  const { inputs, outputs } = index;
  const query = question.slice(0, MOST_READ);
  const inQuestions = lookUpAll(inputs, query, true);
  const inAnswers = lookUpAll(outputs, query, false);
  for (const lookup of inAnswers) lookup.weight *= ANSWER_WEIGHT;
  const [questionMass, answerMass] = [weigh(inQuestions), weigh(inAnswers) || 1];
  const lookups = [...inQuestions, ...inAnswers]
    .filter(({ start, end }) => end > start)
    .sort((a, b) => a.cost - b.cost);
  const candidates = shortlist(index, lookups, Math.max(SHORTLIST, 2 * top))
    .map(({ at, question, answer }) => {
      const [ofQuery, ofRow] = [question / questionMass, question / ((inputs.masses[at] as number) || 1)];
      // A long message may hold a short row's whole question, and a long passage the whole query.
      const closeness = Math.max(Math.sqrt(ofQuery * ofRow), 0.7 * ofQuery, (0.7 * answer) / answerMass);
      const score = question * (inputs.scales[at] as number) + answer * (outputs.scales[at] as number);
      const isPassage = ofRow < 0.1;
      const plain =
        closeness >= PLAIN.closeness || answer >= PLAIN.answer * answerMass || (isPassage && ofQuery >= PLAIN.passage);
      return { at, score, closeness: Math.min(1, closeness), plain };
    })
    .sort((a, b) => b.score - a.score || a.at - b.at);

  const hasSubject = inQuestions.some(({ term }) => isContentTerm(term));
  const isClose = ({ at, closeness }: Candidate) =>
    closeness >= (hasSubject ? 4 : 2) * CLOSE ||
    (closeness >= CLOSE && (sharesSubject(inQuestions, at) || sharesSubject(inAnswers, at)));
  if (!candidates.slice(0, 10).some(isClose)) return [];
  const byRow = new Map<number, Candidate>();
  for (const { at: entry, score, closeness, plain } of candidates) {
    const at = index.owners[entry] as number;
    const known = byRow.get(at);
    if (known) known.closeness = Math.max(known.closeness, closeness);
    else if (closeness >= CLOSE / 2) byRow.set(at, { at, score, closeness, plain });
  }
  return [...byRow.values()];
}
