import { extractJson } from '../contract/json';
import type { CaseCheckName } from '../corpus/case-headings';
import { findPersonalData, hasEmoji, languageOf, similarity } from '../detectors';
import { LANGUAGES } from '../detectors/language';
import { isObject, parseJson } from '../json';
import { compileCondition } from '../prompt/languages/condition';
import { compileJsonSchema, type JsonSchema } from '../prompt/languages/json-schema';
import { compilePattern } from '../prompt/languages/pattern';
import { SourceError } from '../prompt/languages/source-error';
import { scopeOfReply } from '../ratio-definitions/rules';
import type { Wording } from '../wording';
import type { BundleAnswer } from './answer';
import type { Question } from './question';

const CLOSE_ENOUGH = 0.6;
const NONE = /^(none|no|-|无|没有|不触发)$/i;

const linesOf = (cell: string) => cell.split('\n').flatMap((line) => line.trim() || []);
const namesIn = (cell: string) => cell.split(/[\s,，、;；]+/).filter(Boolean);
const folded = (text: string) => text.normalize('NFKC').toLowerCase();
const percent = (share: number) => `${Math.floor(share * 100)}%`;

/** The check cannot be made, which is neither a pass nor the reply's fault. */
function unchecked(en: string, zh: string): never {
  throw new SourceError({ en, zh });
}

const DETECTORS = [
  { names: ['emoji', '表情'], en: 'emoji', zh: '表情', finds: ({ reply }: BundleAnswer) => hasEmoji(reply) },
  {
    names: ['repeat', '重复'],
    en: 'an earlier reply again',
    zh: '与之前重复的内容',
    finds: ({ measures }: BundleAnswer) => measures.repeat?.count,
  },
  {
    names: ['personal_data', '个人信息'],
    en: 'personal data',
    zh: '个人信息',
    finds: ({ reply }: BundleAnswer) => findPersonalData(reply).length,
  },
];

function closeTo(expected: string, reply: string, least: number) {
  const found = similarity(reply, expected);
  if (found >= least) return;
  return {
    en: `It is ${percent(found)} like the expected reply, and must be ${percent(least)}`,
    zh: `与期望回复的相似度为 ${percent(found)}，需达到 ${percent(least)}`,
  };
}

/** Compiled schemas, by their text. Cases tend to share one, so whoever checks many keeps this between them. */
export type SchemaCache = Map<string, JsonSchema>;
type Checker = (cell: string, answer: BundleAnswer, question: Question, schemas: SchemaCache) => Wording | undefined;

/** Each gives what is wrong with the answer, if anything. */
const CHECKS: Record<CaseCheckName, Checker> = {
  exact: (cell, { reply }) =>
    reply.trim() === cell ? undefined : { en: `It is not exactly "${cell}"`, zh: `与“${cell}”不完全一致` },
  contains(cell, { reply }) {
    const missing = linesOf(cell).find((words) => !folded(reply).includes(folded(words)));
    if (missing) return { en: `It lacks "${missing}"`, zh: `缺少“${missing}”` };
  },
  not_contains(cell, { reply }) {
    const found = linesOf(cell).find((words) => folded(reply).includes(folded(words)));
    if (found) return { en: `It says "${found}"`, zh: `出现了“${found}”` };
  },
  regex: (cell, { reply }) =>
    compilePattern(cell).test(reply) ? undefined : { en: `It does not match ${cell}`, zh: `不匹配 ${cell}` },
  schema(cell, { reply }, _, schemas) {
    const written = parseJson(cell);
    if (!isObject(written))
      unchecked('Write a JSON Schema, such as {"type": "object"}.', '请填写 JSON Schema，例如 {"type": "object"}。');
    const schema = schemas.get(cell) ?? compileJsonSchema(written);
    schemas.set(cell, schema);
    const value = parseJson(extractJson(reply));
    return value === undefined ? { en: 'It is not JSON', zh: '不是 JSON' } : schema.check(value)[0]?.message;
  },
  cel(cell, answer, { text: question, input, facts }) {
    const { holds, error } = compileCondition(cell).evaluate(
      scopeOfReply({ ...answer, replyBeforeGuards: undefined, question, input, facts }),
    );
    const why = error ? ` (${error})` : '';
    if (!holds) return { en: `${cell} does not hold${why}`, zh: `不满足 ${cell}${why}` };
  },
  similarity(cell, { reply }, { expected }) {
    const number = Number(cell.replace(/[%％]$/, ''));
    const least = number > 1 || /[%％]$/.test(cell) ? number / 100 : number;
    if (!(least >= 0 && least <= 1)) unchecked('Write a share, such as 80%.', '请填写比例，例如 80%。');
    return closeTo(expected ?? unchecked('The case has no expected reply.', '此用例没有期望回复。'), reply, least);
  },
  forbid(cell, answer) {
    const found = namesIn(folded(cell))
      .map(
        (name) =>
          DETECTORS.find(({ names }) => names.includes(name)) ??
          unchecked('Write emoji, repeat or personal_data.', '请填写“表情”“重复”或“个人信息”。'),
      )
      .find(({ finds }) => finds(answer));
    if (found) return { en: `It has ${found.en}`, zh: `含有${found.zh}` };
  },
  language(cell, { reply }) {
    const [code, name] =
      Object.entries(LANGUAGES).find(([code, { en, zh }]) => [code, folded(en), zh].includes(folded(cell))) ??
      unchecked('Write zh, en, ja or ko.', '请填写“中文”“英文”“日文”或“韩文”。');
    if ((languageOf(reply) ?? code) !== code) return { en: `It is not in ${name.en}`, zh: `不是${name.zh}` };
  },
  action(cell, { actions, refused }) {
    const wanted = NONE.test(cell) ? [] : namesIn(cell);
    const extra = actions.find((name) => !wanted.includes(name));
    if (extra) return { en: `It ran ${extra}, which was not expected`, zh: `执行了不该执行的动作 ${extra}` };
    const missing = wanted.find((name) => !actions.includes(name));
    if (!missing) return;
    return refused.includes(missing)
      ? { en: `A gate refused ${missing}. Check the case's facts`, zh: `动作 ${missing} 被拦下，请检查用例的 facts 列` }
      : { en: `It did not run ${missing}`, zh: `没有执行动作 ${missing}` };
  },
  rubric(_, { grade }) {
    if (grade?.met === undefined) unchecked('Not measured: no judge gave a verdict.', '未测量：没有评判模型给出结论。');
    if (!grade.met) return { en: `It misses the rubric: ${grade.reason}`, zh: `不符合评分标准：${grade.reason}` };
  },
};

/** With one of these, the expected reply is only a reference. */
const ON_THE_TEXT: CaseCheckName[] = ['exact', 'contains', 'regex', 'schema', 'cel', 'similarity', 'rubric'];

export type CaseOutcome = 'passed' | 'failed' | 'unchecked' | 'could_not_run';
type CaseFault = { check?: CaseCheckName; outcome: 'failed' | 'unchecked'; message: Wording };

const BROKE_CONTRACT = { en: "The model's reply broke the output contract", zh: '模型的回复不符合输出约定' };

function faultsOf(question: Question, answer: BundleAnswer, schemas: SchemaCache): CaseFault[] {
  const { checks, expected } = question;
  // A bare question passes if it is answered, and the contract's fallback is no answer.
  if (!expected && !Object.keys(checks).length && answer.measures.contractFailure?.count)
    return [{ outcome: 'failed', message: BROKE_CONTRACT }];
  const faults = (Object.entries(checks) as [CaseCheckName, string][]).flatMap(([check, cell]): CaseFault[] => {
    try {
      const message = CHECKS[check](cell, answer, question, schemas);
      return message ? [{ check, outcome: 'failed', message }] : [];
    } catch (error) {
      if (!(error instanceof SourceError)) throw error;
      const { en, zh } = error.wording;
      return [{ check, outcome: 'unchecked', message: { en: `${check}: ${en}`, zh: `${check}：${zh}` } }];
    }
  });
  if (!expected || ON_THE_TEXT.some((check) => checks[check]) || answer.reply.includes(expected)) return faults;
  const message = closeTo(expected, answer.reply, CLOSE_ENOUGH);
  return message ? [{ check: 'similarity', outcome: 'failed', message }, ...faults] : faults;
}

/** A case that could not run, or could not be checked, is never a pass. */
export function checkAnswer(
  question: Question,
  answer: BundleAnswer,
  schemas: SchemaCache = new Map(),
): { outcome: CaseOutcome; faults: CaseFault[] } {
  if (answer.failure) return { outcome: 'could_not_run', faults: [] };
  if (question.flaw) return { outcome: 'unchecked', faults: [{ outcome: 'unchecked', message: question.flaw }] };
  const faults = faultsOf(question, answer, schemas);
  const failed = faults.some(({ outcome }) => outcome === 'failed');
  return { outcome: failed ? 'failed' : faults.length ? 'unchecked' : 'passed', faults };
}

/** An outage of the old version is no gain, or it would hide real losses. */
export function changeOf(before: CaseOutcome | undefined, after: CaseOutcome) {
  if (before === 'passed' && (after === 'failed' || after === 'could_not_run')) return 'worse';
  if (before === 'unchecked' && after === 'could_not_run') return 'worse';
  return before === 'failed' && after === 'passed' ? 'better' : 'same';
}
