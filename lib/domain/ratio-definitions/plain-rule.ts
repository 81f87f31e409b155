import { FORMAT_PATTERNS } from '../behaviour/formats';
import { patternOf } from '../behaviour/quote';
import { tokensOf } from '../behaviour/tokens';
import { parseJson } from '../json';
import { joinWordings, type Wording } from '../wording';

export type Blank = 'name' | 'text' | 'length';
/** One test of a turn, with its blanks filled in. */
export type RuleRow = { test: string } & Partial<Record<Blank, string>>;
/** A `when` as somebody who writes no code reads it. */
export type PlainRule = { join: 'all' | 'any'; rows: RuleRow[] };

/** With `phrase`, its text is found there whatever its case and marks, by the pattern that a finding would give. */
type RuleTest = Wording & { when: string; phrase?: 'opening' | 'closing' | 'anywhere' };

const MATCHES = 'reply.matches({text})';

const FORMATS: Record<string, Wording> = {
  list: { en: 'the reply uses a list', zh: '回复用了列表' },
  bold: { en: 'the reply uses bold text', zh: '回复用了加粗' },
  heading: { en: 'the reply uses headings', zh: '回复用了标题' },
  table: { en: 'the reply uses a table', zh: '回复用了表格' },
  code: { en: 'the reply uses a code block', zh: '回复用了代码块' },
  link: { en: 'the reply has a link', zh: '回复带有链接' },
  closing_question: { en: 'the reply ends with a question', zh: '回复以提问结尾' },
  emoji: { en: 'the reply has an emoji', zh: '回复带有表情符号' },
  json: { en: 'the reply is JSON', zh: '回复是 JSON 格式' },
  chinese: { en: 'the reply has Chinese in it', zh: '回复含有中文' },
  empty: { en: 'the reply is blank', zh: '回复是空白的' },
};

/** Each test as a condition and in words, with the same blanks. */
export const RULE_TESTS: Record<string, RuleTest> = {
  contains: { when: 'reply.contains({text})', en: 'the reply contains {text}', zh: '回复包含{text}' },
  lacks: { when: '!reply.contains({text})', en: 'the reply lacks {text}', zh: '回复不包含{text}' },
  begins: { when: MATCHES, phrase: 'opening', en: 'the reply begins with {text}', zh: '回复的开头是{text}' },
  ends: { when: MATCHES, phrase: 'closing', en: 'the reply ends with {text}', zh: '回复的结尾是{text}' },
  longer: { when: 'size(reply) > {length}', en: 'the reply is longer than {length}', zh: '回复长于{length}' },
  shorter: { when: 'size(reply) < {length}', en: 'the reply is shorter than {length}', zh: '回复短于{length}' },
  asks: { when: 'question.contains({text})', en: 'the question contains {text}', zh: '提问包含{text}' },
  doesNotAsk: { when: '!question.contains({text})', en: 'the question lacks {text}', zh: '提问不包含{text}' },
  ran: { when: '{name} in actions', en: 'the action {name} ran', zh: '执行了动作{name}' },
  didNotRun: { when: '!({name} in actions)', en: 'the action {name} did not run', zh: '没有执行动作{name}' },
  // Staff know neither where the app sends a value, nor whether it is a number.
  appValue: {
    when: '[input, facts].exists(sent, {name} in sent && string(sent[{name}]) == {text})',
    en: "the app's value {name} is {text}",
    zh: '应用传来的{name}等于{text}',
  },
  replyField: {
    when: 'string(json[{name}]) == {text}',
    en: "the reply's field {name} is {text}",
    zh: '回复的字段{name}等于{text}',
  },
  ...Object.fromEntries(
    Object.entries(FORMAT_PATTERNS).flatMap(([format, pattern]) =>
      FORMATS[format] ? [[format, { ...FORMATS[format], when: `reply.matches(r'${pattern}')` }]] : [],
    ),
  ),
  says: {
    when: MATCHES,
    phrase: 'anywhere',
    en: 'the reply says {text}, in any case',
    zh: '回复说了{text}（不论标点）',
  },
  beginsExactly: {
    when: 'reply.startsWith({text})',
    en: 'the reply begins exactly with {text}',
    zh: '回复的开头恰好是{text}',
  },
  endsExactly: {
    when: 'reply.endsWith({text})',
    en: 'the reply ends exactly with {text}',
    zh: '回复的结尾恰好是{text}',
  },
};

const BLANK = /\{(name|text|length)\}/g;
const JOINS = { all: ' && ', any: ' || ' };

const blanksIn = (template: string) => Array.from(template.matchAll(BLANK), ([, blank]) => blank as Blank);
const fill = (template: string, value: (blank: Blank) => string) => template.replace(BLANK, (_, blank) => value(blank));
const testOf = (test: string) => RULE_TESTS[test] as RuleTest;

export const blanksOf = (test: string): Blank[] => [...new Set(blanksIn(testOf(test).en))];

const digitsOf = (length = '') => length.normalize('NFKC').trim();

export function isFilled(row: RuleRow, blank: Blank): boolean {
  if (blank === 'length') return /^\d{1,9}$/.test(digitsOf(row.length));
  return testOf(row.test).phrase ? tokensOf(row.text ?? '').length > 0 : !!row[blank]?.trim();
}

/** What a blank is in the condition. */
function valueIn(row: RuleRow, blank: Blank): string | number {
  if (blank === 'length') return Number(digitsOf(row.length));
  const [text, { phrase }] = [(row[blank] ?? '').trim().toWellFormed(), testOf(row.test)];
  return phrase ? patternOf(text, phrase === 'anywhere' ? undefined : phrase) : text;
}

/** The words of a phrase's pattern, with a space where their script has one. */
const phraseIn = (pattern: string) =>
  pattern
    .replace(/^\(\?i\)|\\b|\[.*?\]\*|[\^$]/g, ' ')
    .replace(/(?<=\p{sc=Han}) | (?=\p{sc=Han})/gu, '')
    .trim();

/** Nothing until every blank is filled. A JSON string is a CEL string too, so no value can change the rule. */
export function writeRule({ join, rows }: PlainRule): string | undefined {
  if (!rows.length || rows.some((row) => !blanksOf(row.test).every((blank) => isFilled(row, blank)))) return;
  return rows
    .map((row) => fill(testOf(row.test).when, (blank) => JSON.stringify(valueIn(row, blank))))
    .join(JOINS[join]);
}

const LITERALS = { length: String.raw`(\d+)`, text: String.raw`("(?:[^"\\]|\\.)*"|'[^'\\]*'|r'[^']*')` };
const readLiteral = (literal: string) => literal.match(/^r?'(.*)'$/s)?.[1] ?? String(parseJson(literal) ?? '');

const READERS = Object.entries(RULE_TESTS).map(([test, { when, phrase }]) => {
  const pieces = when.split(BLANK).map((piece, at) => {
    if (at % 2) return piece === 'length' ? LITERALS.length : LITERALS.text;
    return piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  });
  return { test, phrase, blanks: blanksIn(when), pattern: new RegExp(`^${pieces.join('')}`, 's') };
});

/** The row that a condition starts with, and what follows it. */
function readRow(source: string): [RuleRow, string] | undefined {
  for (const { test, phrase, blanks, pattern } of READERS) {
    const [whole, ...literals] = source.match(pattern) ?? [];
    if (!whole) continue;
    const values = literals.map(readLiteral);
    const typed = phrase ? values.map(phraseIn) : values;
    const row: RuleRow = { test, ...Object.fromEntries(blanks.map((blank, at) => [blank, typed[at]])) };
    // Only a row that would write the same condition again.
    if (blanks.every((blank, at) => isFilled(row, blank) && values[at] === String(valueIn(row, blank))))
      return [row, source.slice(whole.length)];
  }
}

/** Nothing for a condition that rows cannot state. */
export function readRule(when: string): PlainRule | undefined {
  for (const join of ['all', 'any'] as const) {
    const rows: RuleRow[] = [];
    for (let rest = JOINS[join] + when.trim(); rest.startsWith(JOINS[join]); ) {
      const [row, after = ''] = readRow(rest.slice(JOINS[join].length)) ?? [];
      if (!row) break;
      rows.push(row);
      if (!after) return { join, rows };
      rest = after;
    }
  }
}

/** A test in words. A blank that is not filled shows as dots. */
export function describeRow(row: RuleRow): Wording {
  const { en, zh } = testOf(row.test);
  const shown = (blank: Blank, unit: (length: string) => string) =>
    blank === 'length' ? unit(row.length || '…') : row[blank] ? `“${row[blank]}”` : '…';
  return {
    en: fill(en, (blank) => shown(blank, (length) => `${length} characters`)),
    zh: fill(zh, (blank) => shown(blank, (length) => ` ${length} 字`)),
  };
}

/** A rule as a sentence, if rows can state it. */
export function describeRule(when: string): Wording | undefined {
  const rule = readRule(when);
  if (!rule) return;
  const joints = rule.join === 'all' ? [', and ', '，并且'] : [', or ', '，或者'];
  const { en, zh } = joinWordings(rule.rows.map(describeRow), ...joints);
  return { en: en.charAt(0).toUpperCase() + en.slice(1), zh };
}
