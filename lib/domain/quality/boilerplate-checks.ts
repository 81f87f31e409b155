import type { Row } from '../corpus/row';
import { stripEmoji } from '../detectors';
import { lettersOf } from '../detectors/similarity';
import { type Check, countMessage } from './finding';
import { proseOf } from './instructions';

/** From this share of the examples on, and this many, a model takes a line for a rule. */
const SHARE = 0.4;
const LEAST = 5;
const MOST_CLAUSES = 4;
const SAMPLE = 2000;
const IS_DATA = /^\s*(?:[{`]|\[[{"])/;
const BETWEEN_CLAUSES = /(?<=[，。！？；～\n]|[,.!?;~] )(?=[\p{L}\p{N}])/u;

type Edge = 'opening' | 'closing';

/** The longest run of clauses at one edge that many answers share, and those answers. */
function findStock(answers: string[][], least: number) {
  let found = { clauses: 0, rows: [] as number[] };
  let candidates = answers.map((_, at) => at);
  for (let depth = 0; depth < MOST_CLAUSES; depth++) {
    const groups = new Map<string, number[]>();
    for (const at of candidates) {
      const clauses = answers[at] ?? [];
      // An answer that is nothing but the line is that answer, not a habit.
      const key = clauses.length > depth + 1 && lettersOf(clauses[depth] ?? '');
      if (key) groups.get(key)?.push(at) ?? groups.set(key, [at]);
    }
    candidates = [...groups.values()].reduce((best, group) => (group.length > best.length ? group : best), []);
    if (candidates.length < Math.max(least, 0.9 * found.rows.length)) break;
    found = { clauses: depth + 1, rows: candidates };
  }
  return found;
}

function without(edge: Edge, clauses: number, answer: string): string {
  const parts = answer.split(BETWEEN_CLAUSES);
  if (edge === 'opening')
    return parts
      .slice(clauses)
      .join('')
      .replace(/^[a-z](?=[a-z]*\b)/, (first) => first.toUpperCase());
  return parts
    .slice(0, -clauses)
    .join('')
    .trimEnd()
    .replace(/[，；]$/, '。')
    .replace(/[,;]$/, '.');
}

const stockLine =
  (edge: Edge): Check =>
  (subject) => {
    const { rows, kind, prompt } = subject;
    if (kind !== 'examples') return;
    const inward = (clauses: string[]) => (edge === 'opening' ? clauses : clauses.toReversed());
    const clausesOf = ({ output }: Row) => (IS_DATA.test(output) ? [] : inward(output.split(BETWEEN_CLAUSES)));
    // A habit this common shows in any fair sample, which spares splitting a large corpus that has none.
    const sample = rows.filter((_, at) => (Math.imul(at, 0x9e3779b1) >>> 0) % Math.ceil(rows.length / SAMPLE) === 0);
    if (!findStock(sample.map(clausesOf), (SHARE / 2) * sample.length).clauses) return;
    const answers = rows.map(clausesOf);
    const stock = findStock(answers, Math.max(LEAST, SHARE * rows.length));
    const clauses = answers[stock.rows[0] ?? -1]?.slice(0, stock.clauses) ?? [];
    const line = stripEmoji(inward(clauses).join('')).trim();
    // A line that the prompt itself asks for is meant to be copied.
    if (lettersOf(proseOf(prompt, subject.fragments)).includes(lettersOf(line))) return;
    const [en, zh] = edge === 'opening' ? ['opens|open', '开头'] : ['ends|end', '结尾'];
    return {
      severity: 'warn',
      rows: stock.rows,
      allowed: Math.max(LEAST, SHARE * rows.length) - 1,
      message: countMessage(
        subject,
        `${en} with "${line}", which the model will copy`,
        `以“${line}”${zh}，模型会照搬这句话`,
      ),
      fix: {
        label: { en: 'Remove this line', zh: '去掉这句话' },
        apply: ({ output }) => ({ output: without(edge, stock.clauses, output) }),
      },
    };
  };

export const opening = stockLine('opening');
export const closing = stockLine('closing');
