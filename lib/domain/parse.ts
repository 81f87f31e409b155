import { z } from 'zod';
import { CHINESE_FIELD_NAMES } from './field-names';
import { countValues } from './json';
import { Problem } from './problem';
import { demandOnField, formatFieldPath } from './schema-faults';
import type { SchemaNode } from './schema-outline';
import { didYouMean } from './suggest';
import { demandOf, flattenIssues, namesAt, outlineOf } from './validation';
import type { Wording } from './wording';

/** Stops at the first value of the wrong type, as zod's own `validate` does. */
const HASTY = { abortEarly: true } as z.core.ParseContext<z.core.$ZodIssue>;
/** In more values than this, looking for every fault could take seconds and gigabytes. */
const MOST_SEARCHED = 10_000;
const MOST_FAULTS = 20;
const LONGEST_NAME = 100;
/** Stands for zod's own message, to tell it from one that a schema gives. */
const UNWORDED = 'unworded';

/** For `refine` and `addIssue`: a message in both languages. */
export const worded = (wording: Wording) => ({ message: wording.en, params: { wording } });

type FieldFault = { path: string; message: Wording };

function unknownField(outline: SchemaNode, parents: PropertyKey[], key: string): FieldFault {
  const known = namesAt(outline, parents).filter((name) => name !== key);
  const typed = key.slice(0, LONGEST_NAME).toWellFormed();
  const listed = known.length
    ? { en: ` The fields here are: ${known.join(', ')}.`, zh: `这里可用的字段有：${known.join('、')}。` }
    : { en: ' Leave it out.', zh: '请删除它。' };
  const hint = didYouMean(typed, known) ?? listed;
  const shown = formatFieldPath([...parents, typed]);
  return {
    path: [...parents, typed].join('.'),
    message: { en: `Unknown field "${shown}".${hint.en}`, zh: `无法识别字段“${shown}”。${hint.zh}` },
  };
}

/** One sentence that names the field. Zod's own words are for programmers, and never shown. */
function sentenceOf(issue: z.core.$ZodIssue): Wording {
  const field = formatFieldPath(issue.path);
  const label = issue.path.map((key) => CHINESE_FIELD_NAMES.get(String(key))).findLast(Boolean);
  const chinese = label ? `${label}（${field}）` : field;
  if (issue.code === 'custom' && issue.message !== UNWORDED) {
    const { en, zh }: Wording = issue.params?.wording ?? { en: issue.message, zh: issue.message };
    return field ? { en: `${field}: ${en}`, zh: `${chinese}：${zh}` } : { en, zh };
  }
  const demand = demandOf(issue);
  const { en, zh } = demandOnField(field, demand);
  return { en, zh: label ? chinese + demand.zh : zh };
}

const ended = (text: string, stop: string) => (/[.。?？]$/.test(text) ? text : text + stop);

function faultsOf(outline: { value: SchemaNode }, issue: z.core.$ZodIssue): FieldFault[] {
  if (issue.code === 'unrecognized_keys')
    return issue.keys.slice(0, MOST_FAULTS).map((key) => unknownField(outline.value, issue.path, key));
  const { en, zh } = sentenceOf(issue);
  return [{ path: issue.path.join('.'), message: { en: ended(en, '.'), zh: ended(zh, '。') } }];
}

/** Parses what a caller sent, or throws a Problem that names each faulty field. */
export function parseRequest<Schema extends z.ZodType>(schema: Schema, value: unknown, status = 422): z.output<Schema> {
  const result = schema.safeParse(value, HASTY);
  if (result.success) return result.data;
  const how = { ...(countValues(value) > MOST_SEARCHED && HASTY), reportInput: true, error: () => UNWORDED };
  const outline = z.util.cached(() => outlineOf(schema));
  const errors = flattenIssues((schema.safeParse(value, how).error ?? result.error).issues.slice(0, MOST_FAULTS))
    .flatMap((issue) => faultsOf(outline, issue))
    .slice(0, MOST_FAULTS);
  const list = (locale: keyof Wording) => errors.map(({ message }) => message[locale]);
  throw new Problem(status, 'invalid_request', {
    cause: { en: list('en').join(' '), zh: list('zh').join('') },
    errors,
  });
}
