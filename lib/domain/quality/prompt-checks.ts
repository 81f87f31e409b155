import { checkContract, scoreContract } from '../contract';
import { lengthOf, truncate } from '../contract/truncate';
import type { Row } from '../corpus/row';
import { hasEmoji, languageOf, stripEmoji } from '../detectors';
import { hasCjk, LANGUAGES } from '../detectors/language';
import { emojiRule } from './emoji-rule';
import { botRepliesOf, type Check, countMessage, perCorpus, quoted, REMOVE, rewriteRow, where } from './finding';
import { proseOf, statedLanguage, statedLength } from './instructions';

const withEmoji = perCorpus((rows) => where(rows, (row) => botRepliesOf(row).some(hasEmoji)));

const needsRewriting = (row: Row) => botRepliesOf(row).some((reply) => hasEmoji(stripEmoji(reply)));
const REWRITE = { en: 'An emoji stands for a word: rewrite it', zh: '表情代替了文字，请手动改写' };

export const emoji: Check = (subject) => {
  const { rows, kind, prompt, fragments } = subject;
  const share = prompt?.style?.emoji_share;
  const rule = share === undefined ? emojiRule(proseOf(prompt, fragments)) : 'share';
  if (kind === 'cases' || !rule) return;
  const percent = `${Number(((share ?? 0) * 100).toFixed(2))}%`;
  return {
    severity: rule !== 'limited' && kind === 'examples' ? 'block' : 'warn',
    rows: withEmoji(subject),
    allowed: (share ?? 0) * rows.length + 1e-9,
    message: share
      ? countMessage(subject, `has|have emoji; this prompt allows ${percent}`, `带表情，而提示词只允许 ${percent}`)
      : rule === 'limited'
        ? countMessage(subject, 'has|have emoji, which this prompt limits', '带表情，而提示词对表情有限制')
        : countMessage(subject, 'has|have emoji; this prompt allows none', '带表情，而提示词不允许使用表情'),
    note: (row) => (needsRewriting(row) ? REWRITE : undefined),
    fix: {
      label: { en: 'Remove the emoji', zh: '去掉表情' },
      apply: (row) => rewriteRow(row, stripEmoji),
      skips: needsRewriting,
    },
  };
};

export const banned: Check = (subject) => {
  const { rows, kind, prompt } = subject;
  const lists = [prompt?.safety_constraints?.output?.list, prompt?.output_contract?.banned].filter((list) => !!list);
  if (kind === 'cases' || !lists.length) return;
  const wordsIn = (row: Row) =>
    lists.flatMap((list) => botRepliesOf(row).flatMap((reply) => list.find(reply))).map(({ word }) => word);
  const found = where(rows, (row) => botRepliesOf(row).some((reply) => lists.some((list) => list.find(reply).length)));
  const words = quoted(found.slice(0, 100).flatMap((at) => wordsIn(rows[at] as Row)));
  return {
    severity: kind === 'examples' ? 'block' : 'warn',
    rows: found,
    message: countMessage(subject, `says|say what this prompt bans: ${words.en}`, `含有提示词禁用的词语：${words.zh}`),
    note: (row) => quoted(wordsIn(row)),
    fix: REMOVE,
  };
};

const sizeOf = ({ output }: Row, unit: string) =>
  unit === 'words' ? (output.match(/\S+/g)?.length ?? 0) : lengthOf(output);
const longerThan = perCorpus((rows, most: number, unit: string) => where(rows, (row) => sizeOf(row, unit) > most));

export const length: Check = (subject) => {
  const { rows, kind, prompt } = subject;
  const contract = prompt?.output_contract;
  const limit = contract?.max_length
    ? { most: contract.max_length, unit: 'characters', isFirm: false }
    : statedLength(proseOf(prompt, subject.fragments));
  if (kind !== 'examples' || !limit) return;
  const { most, unit, isFirm } = limit;
  const found = longerThan(subject, most, unit);
  const blocks = contract?.max_length ? !contract.truncate_on_overflow : isFirm && found.length > rows.length / 2;
  const zhUnit = unit === 'words' ? '个词' : '个字';
  const canBeCut = unit === 'characters' && contract?.format !== 'json' && most > 0;
  return {
    severity: blocks ? 'block' : 'warn',
    rows: found,
    message: countMessage(
      subject,
      `is|are longer than the ${most} ${unit} that this prompt allows`,
      `超过了提示词规定的 ${most} ${zhUnit}`,
    ),
    note: (row) => ({ en: `${sizeOf(row, unit)} ${unit}`, zh: `${sizeOf(row, unit)} ${zhUnit}` }),
    fix: canBeCut
      ? { label: { en: 'Shorten them', zh: '缩短回答' }, apply: ({ output }) => ({ output: truncate(output, most) }) }
      : undefined,
  };
};

/** Than the one wanted, or else than the question's. */
const inAnotherLanguage = perCorpus((rows, wanted?: string) =>
  where(rows, ({ input, output }) => {
    if ((wanted ?? 'en') === 'en' && !hasCjk(input) && !hasCjk(output)) return false;
    const written = languageOf(output);
    return written && written !== (wanted ?? languageOf(input) ?? written);
  }),
);

export const language: Check = (subject) => {
  const { rows, kind, prompt } = subject;
  if (kind !== 'examples' || !prompt) return;
  const required = prompt.output_contract?.language;
  const wanted = required ?? statedLanguage(proseOf(prompt, subject.fragments));
  const found = inAnotherLanguage(subject, wanted);
  const name = wanted && LANGUAGES[wanted];
  return {
    severity: required || (wanted && found.length > rows.length / 2) ? 'block' : 'warn',
    rows: found,
    message: name
      ? countMessage(
          subject,
          `is|are not in ${name.en}, which this prompt asks for`,
          `没有用${name.zh}回答，而提示词要求使用${name.zh}`,
        )
      : countMessage(subject, 'answers|answer in another language than the question', '的回答和问题不是同一种语言'),
  };
};

/** A rule about the caller's values cannot be tried on an example, which has none. */
const NEEDS_A_CALL = /(?<![.\w])(?:input|facts|user|context)\s*[.[]/;

export const contract: Check = (subject) => {
  const { rows, kind, prompt } = subject;
  if (kind !== 'examples' || !prompt?.output_contract) return;
  const { rules } = prompt.output_contract;
  const triable = rules.filter(({ condition }) => !NEEDS_A_CALL.test(condition.source));
  // Length, language and banned phrases have findings of their own.
  const rest = {
    ...prompt.output_contract,
    rules: triable,
    max_length: undefined,
    language: undefined,
    banned: undefined,
  };
  const untried = [...rules.filter((rule) => !triable.includes(rule)), ...(rest.judge?.required_elements ?? [])];
  const granted = untried.map(({ weight = 1 }) => ({ weight }));
  const failureOf = ({ input, output }: Row) => {
    const { results } = checkContract(rest, output, { question: input });
    const { passed, failures } = scoreContract(rest, results, granted);
    return passed ? undefined : failures[0]?.message;
  };
  return {
    severity: 'block',
    rows: where(rows, (row) => row.output.trim() && failureOf(row)),
    message: countMessage(subject, "breaks|break this prompt's output contract", '不符合提示词的输出约定'),
    note: failureOf,
  };
};
