import type { z } from 'zod';
import type { Wording } from '../wording';
import { about, must, showPath } from './languages/schema-faults';
import { fieldsAt } from './outline';
import { promptOutline } from './schema';
import { didYouMean } from './suggest';

type Issue = z.core.$ZodIssue;

/** A fault at a path of the document: on its key, or `offset` characters into its text. */
export type Finding = { path: PropertyKey[]; message: Wording; onKey?: boolean; offset?: number };

/** The first of these that a field's pattern accepts shows people how to write it. */
const SAMPLES = ['send_quote', '15s', 'https://example.com'];

const isWrongKind = (issue: Issue) =>
  !issue.path.length && (issue.code === 'invalid_type' || issue.code === 'invalid_value');

/** A value that fits no form of a union is judged by the form that it came closest to. */
export function flatten(issues: Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.code !== 'invalid_union') return [issue];
    const forms = issue.errors.map(flatten).filter((inner) => !inner.some(isWrongKind));
    const [closest] = forms.sort((a, b) => a.length - b.length);
    return closest?.map((inner) => ({ ...inner, path: [...issue.path, ...inner.path] })) ?? [issue];
  });
}

export const expectedTypes = (issue: Issue): string[] =>
  issue.code === 'invalid_type'
    ? [issue.expected]
    : issue.code === 'invalid_union'
      ? issue.errors.flat().filter(isWrongKind).flatMap(expectedTypes)
      : [];

function demandOf(issue: Issue): Wording {
  switch (issue.code) {
    case 'invalid_type':
      return issue.input === undefined ? must.exist : must.beOfType([issue.expected]);
    case 'invalid_value':
      return must.beOneOf(issue.values);
    case 'invalid_union': {
      if (issue.input === undefined) return must.exist;
      const values = issue.errors.flat().flatMap((inner) => (inner.code === 'invalid_value' ? inner.values : []));
      const options = 'options' in issue && issue.options ? issue.options : values;
      return options.length ? must.beOneOf(options) : must.beOfType([...new Set(expectedTypes(issue))]);
    }
    case 'too_small':
    case 'too_big': {
      const [bound, limit, sign] =
        issue.code === 'too_small' ? (['min', issue.minimum, '>'] as const) : (['max', issue.maximum, '<'] as const);
      if (issue.origin === 'string' || issue.origin === 'array')
        return must.haveSize(bound, limit, issue.origin === 'array' ? 'item' : 'character');
      return must.compare(issue.inclusive ? `${sign}=` : sign, limit);
    }
    case 'invalid_format': {
      const [, pattern = '', flags] = issue.pattern?.match(/^\/(.*)\/(\w*)$/s) ?? [];
      const sample =
        issue.format === 'url'
          ? SAMPLES.at(-1)
          : SAMPLES.find((text) => pattern && new RegExp(pattern, flags).test(text));
      const form = sample ? `"${sample}"` : (issue.pattern ?? issue.format);
      return { en: `must be written like ${form}`, zh: `的写法应类似 ${form}` };
    }
    default:
      return { en: `is not valid: ${issue.message}`, zh: `无效：${issue.message}` };
  }
}

function unknownKey(path: PropertyKey[], key: string): Finding {
  const known = [...fieldsAt(promptOutline(), path).keys()].filter((name) => name !== key);
  const home = [...fieldsAt(promptOutline(), []).keys()].find(
    (section) => section !== path[0] && fieldsAt(promptOutline(), [section]).has(key),
  );
  const moved = home && { en: ` It belongs under "${home}".`, zh: `它应该写在“${home}”下面。` };
  const listed = { en: ` The keys here are: ${known.join(', ')}.`, zh: `这里可用的键有：${known.join('、')}。` };
  const hint = didYouMean(key, known) ?? (moved || listed);
  return {
    path: [...path, key],
    onKey: true,
    message: { en: `Unknown key "${key}".${hint.en}`, zh: `无法识别“${key}”。${hint.zh}` },
  };
}

export function findingsOf(issue: Issue): Finding[] {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') return issue.keys.slice(0, 20).map((key) => unknownKey(path, key));
  if (issue.code === 'custom' && issue.params?.wording)
    return [{ path, message: issue.params.wording, offset: issue.params.offset }];
  const { en, zh } = about(showPath(path), demandOf(issue));
  return [{ path, message: { en: `${en}.`, zh: `${zh}。` } }];
}
