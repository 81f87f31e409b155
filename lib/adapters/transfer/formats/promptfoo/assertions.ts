import type { Cells } from '@/lib/domain/corpus/row';
import { isObject } from '@/lib/domain/json';
import { compileCondition } from '@/lib/domain/prompt/languages/condition';
import { compilePattern } from '@/lib/domain/prompt/languages/pattern';
import { SourceError } from '@/lib/domain/prompt/languages/source-error';
import type { Wording } from '@/lib/domain/wording';
import { cellOfValue } from '../../reading/importer';

type Assertion = { type: string; value?: unknown; threshold?: unknown };

const KNOWN_TYPES = `equals i?contains(-all|-any)? contains-(json|sql|xml|html) is-[a-z-]+ regex starts-with similar
  llm-rubric factuality model-graded-[a-z]+ g-eval answer-relevance context-[a-z]+ javascript python ruby webhook classifier
  moderation guardrails cost latency levenshtein perplexity(-score)? rouge-n bleu gleu meteor select-best max-score pi
  finish-reason word-count conversation-relevance search-rubric`.replace(/\s+/g, '|');
const EXPECTED = new RegExp(`^((?:not-)?(?:${KNOWN_TYPES}))(?:\\((?<threshold>[\\d.]+)\\))?(?::(?<value>.*))?$`, 's');

/** A cell under `__expected`: `type(threshold):value`, or else the reply itself. */
export function assertionOf(cell: string): Assertion {
  const text = cell
    .replace(/^grade:/, 'llm-rubric:')
    .replace(/^(fn|eval):|^(?=file:\/\/.*\.(js|ts|py)\b)/, 'javascript:');
  const match = EXPECTED.exec(text);
  if (!match) return { type: 'equals', value: cell };
  const { threshold, value } = match.groups ?? {};
  return { type: match[1] ?? '', value: value?.trim(), threshold: threshold && Number(threshold) };
}

const IGNORES_CASE = {
  en: "Reins's checks for phrases ignore case, where promptfoo's do not.",
  zh: 'Reins 检查“包含”时不区分大小写，而 promptfoo 区分。',
};
const LEXICAL = {
  en: 'Reins measures similarity by words, where promptfoo uses embeddings. Check the thresholds.',
  zh: 'Reins 按用词计算相似度，而 promptfoo 使用向量，请核对阈值。',
};

const quoted = (text: string) => JSON.stringify(text);
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** The condition for a check that has no column of its own, or whose column is filled. */
function conditionOf(type: string, text: string, phrases: string[]): string | undefined {
  if (type === 'equals') return `reply == ${quoted(text)}`;
  if (type === 'starts-with') return `reply.startsWith(${quoted(text)})`;
  if (type === 'regex') return `reply.matches(${quoted(compilePattern(text).source)})`;
  if (!/^i?contains(-all|-any)?$/.test(type)) return;
  const has = (phrase: string) =>
    type.startsWith('i') ? `reply.matches(${quoted(`(?i)${escaped(phrase)}`)})` : `reply.contains(${quoted(phrase)})`;
  return phrases.map(has).join(type.endsWith('any') ? ' || ' : ' && ');
}

type Outcome = { kind: 'changed' | 'left_out'; message: Wording } | undefined;

function add(cells: Cells, { type: whole, value, threshold }: Assertion): Outcome | false {
  const [isNegated, type] = [whole.startsWith('not-'), whole.replace(/^not-/, '')];
  const text = cellOfValue(value);
  const listed = Array.isArray(value) ? value.map(cellOfValue) : text.split(',').map((phrase) => phrase.trim());
  const phrases = /-(all|any)$/.test(type) ? listed : [text];
  const append = (column: string, lines: string[]) => {
    cells[column] = [cells[column], ...lines].filter(Boolean).join('\n');
  };
  const fill = (column: string, cell: string) =>
    !isNegated && !cells[column] && Object.assign(cells, { [column]: cell });

  if (type === 'is-json') return fill('schema', isObject(value) || text.startsWith('{') ? text : '{}') && undefined;
  if (!text) return false;
  if (type === 'equals' && typeof value === 'object')
    return fill('schema', JSON.stringify({ const: value })) && undefined;
  if (type === 'equals' && fill('exact', text)) return;
  if (type === 'regex' && text === text.trim() && fill('regex', compilePattern(text).source)) return;
  if (type === 'similar' && !Array.isArray(value) && fill('output', text)) {
    cells.similarity = `${Math.round(Number(threshold ?? 0.75) * 100)}%`;
    return { kind: 'changed', message: LEXICAL };
  }
  if (!isNegated && /^(llm-rubric|g-eval|model-graded-closedqa|(model-graded-)?factuality)$/.test(type)) {
    const lines = Array.isArray(value) ? listed : [text];
    return void append('rubric', type.endsWith('factuality') ? [`Agrees with these facts: ${text}`] : lines);
  }
  const fitsColumn = phrases.every((phrase) => phrase === phrase.trim() && !phrase.includes('\n'));
  if (fitsColumn && (isNegated ? /^i?contains(-any)?$/ : /^i?contains(-all)?$/).test(type)) {
    append(isNegated ? 'not_contains' : 'contains', phrases);
    const hasCase = phrases.some((phrase) => phrase.toLowerCase() !== phrase.toUpperCase());
    return type.startsWith('c') && hasCase ? { kind: 'changed', message: IGNORES_CASE } : undefined;
  }
  const condition = conditionOf(type, text, phrases);
  if (!condition) return false;
  const all = [cells.cel, `${isNegated ? '!' : ''}(${condition})`].filter(Boolean).join(' && ');
  compileCondition(all);
  cells.cel = all;
}

/** Writes an assertion into a case's cells, and says what is lost on the way. */
export function addAssertion(cells: Cells, assertion: Assertion): Outcome {
  const leftOut = (reason: Wording): Outcome => ({
    kind: 'left_out',
    message: {
      en: `The assertion "${assertion.type}" is left out. ${reason.en}`,
      zh: `断言“${assertion.type}”未导入。${reason.zh}`,
    },
  });
  try {
    const outcome = add(cells, assertion);
    if (outcome !== false) return outcome;
    return /javascript|python|ruby/.test(assertion.type)
      ? leftOut({ en: 'An import runs no code.', zh: '导入时不会运行代码。' })
      : leftOut({ en: 'Cases have no such check.', zh: '测试用例没有对应的检查。' });
  } catch (error) {
    if (error instanceof SourceError) return leftOut(error.wording);
    throw error;
  }
}
