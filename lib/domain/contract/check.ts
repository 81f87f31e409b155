import { LANGUAGES, languageOf } from '../detectors/language';
import { parseJson } from '../json';
import type { Contract } from '../prompt/sections/output';
import type { Wording } from '../wording';
import { extractJson, textValuesOf } from './json';
import { lengthOf, truncate } from './truncate';

type LocalCheck = 'format' | 'language' | 'schema' | 'pattern' | 'banned' | 'length' | 'rule';
type JudgedCheck = 'element' | 'on_topic' | 'faithful' | 'judge';

/** One demand of a contract. With a weight, it may be missing so long as the score is high enough. */
export type ContractResult = {
  check: LocalCheck | JudgedCheck;
  passed: boolean;
  weight?: number;
  /** What is wrong if it did not pass. */
  message: Wording;
};

type ContractScore = { passed: boolean; score: number; failures: ContractResult[] };

const MARKDOWN = /^ {0,3}(?:#{1,6} |```|\|.*\|$)|\*\*[^*\n]{1,200}\*\*|\[[^[\]\n]{1,200}\]\(https?:/m;

const failed = (check: LocalCheck, en: string, zh: string): ContractResult => ({
  check,
  passed: false,
  message: { en, zh },
});

function checkShape({ format, schema }: Contract, text: string, json: unknown): ContractResult[] {
  if (format === 'json' && json === undefined) return [failed('format', 'It is not valid JSON', '不是有效的 JSON')];
  if (format === 'text' && MARKDOWN.test(text))
    return [failed('format', 'It must be plain text, without Markdown', '必须是纯文本，不能带 Markdown 标记')];
  if (format && format !== 'json' && json && typeof json === 'object')
    return [failed('format', 'It must be prose, not JSON', '必须是文字，不能是 JSON')];
  if (format === 'markdown' && (text.match(/^ {0,3}```/gm)?.length ?? 0) % 2)
    return [failed('format', 'A code block is not closed', '有代码块没有结束')];
  return (schema?.check(json) ?? []).map(({ message }) => ({ check: 'schema', passed: false, message }));
}

function checkLength({ min_length: min = 0, max_length: max = Infinity }: Contract, length: number): ContractResult[] {
  if (length < min)
    return [
      failed('length', `It has ${length} characters; the least is ${min}`, `只有 ${length} 个字，至少要 ${min} 个`),
    ];
  if (length > max)
    return [failed('length', `It has ${length} characters; the most is ${max}`, `有 ${length} 个字，最多 ${max} 个`)];
  return [];
}

function checkLanguage({ language }: Contract, text: string): ContractResult[] {
  if (!language || (languageOf(text) ?? language) === language) return [];
  return [failed('language', `It must be in ${LANGUAGES[language].en}`, `必须使用${LANGUAGES[language].zh}`)];
}

/** As the caller will read it: JSON may spell any text with \u escapes. */
const readable = (text: string, json: unknown) =>
  json !== undefined && text.includes('\\u')
    ? text.replace(/\\u([\da-f]{4})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)))
    : text;

/**
 * Everything that needs no model. `text` is the reply to send: out of its fence if it is JSON, and cut if the contract
 * says so. Rules see `scope` too.
 */
export function checkContract(
  contract: Contract,
  reply: string,
  scope: object = {},
): { text: string; results: ContractResult[] } {
  const { format, max_length, truncate_on_overflow, rules } = contract;
  const bare = format === 'json' ? extractJson(reply) : reply;
  const text = truncate_on_overflow && max_length ? truncate(bare, max_length) : bare;
  const json = format === 'json' || /^\s*[[{]/.test(text) ? parseJson(text) : undefined;
  const words = readable(text, json);
  const banned = new Set(
    contract.banned &&
      textValuesOf(text).flatMap((piece) => contract.banned?.find(piece).map(({ word }) => word) ?? []),
  );
  const values = { ...scope, reply: text, output: json ?? text };
  const results: ContractResult[] = [
    ...checkShape(contract, text, json),
    ...checkLanguage(contract, words),
    ...checkLength(contract, lengthOf(text)),
    ...[...banned].map((word) => failed('banned', `It must not say "${word}"`, `不能出现“${word}”`)),
    ...contract.required_patterns.map(({ pattern, name, weight = 1 }) => ({
      ...failed('pattern', `It lacks ${name ?? pattern.name.en}`, `缺少${name ?? pattern.name.zh}`),
      passed: pattern.find(words) !== undefined,
      weight,
    })),
    ...rules.map(({ condition, message, weight = 1 }) => ({
      ...failed(
        'rule',
        message ?? `It breaks the rule ${condition.source}`,
        message ?? `不满足规则 ${condition.source}`,
      ),
      passed: condition.holds(values),
      weight,
    })),
  ];
  return { text, results };
}

/** The verdict on the results of `checkContract`, and of the judge. Demands that are `untried` are taken as met. */
export function scoreContract(
  { min_score = 1 }: Contract,
  results: ContractResult[],
  untried: { weight?: number }[] = [],
): ContractScore {
  const weigh = (some: { weight?: number }[]) => some.reduce((sum, { weight = 0 }) => sum + weight, 0);
  const failures = results.filter(({ passed }) => !passed);
  const score = 1 - weigh(failures) / (weigh(results) + weigh(untried) || 1);
  return { passed: failures.every(({ weight }) => weight) && score >= min_score - 1e-9, score, failures };
}

/** Whether a stream must wait for the whole reply. It need not if the reply is only cut, or only alerted on. */
export function contractNeedsWholeReply(contract: Contract): boolean {
  const { format, language, banned, judge, min_length, max_length, required_patterns, rules } = contract;
  if (contract.finally === 'send' && !contract.retries) return false;
  const mayOverflow = max_length && !contract.truncate_on_overflow;
  return Boolean(
    format || language || banned || judge || min_length || mayOverflow || required_patterns.length || rules.length,
  );
}
