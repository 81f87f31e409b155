import { z } from 'zod';
import { DEMANDS } from './schema-faults';
import { fieldsAt, formsAt, type SchemaNode } from './schema-outline';
import { figure, type Wording } from './wording';

type Issue = z.core.$ZodIssue;

/** The first of these that a field's pattern accepts shows people how to write it. */
const SAMPLES = ['send_quote', '15s', 'https://example.com'];
const FORMAT_SAMPLES: Record<string, string> = {
  url: 'https://example.com',
  email: 'name@example.com',
  date: '2030-01-31',
  datetime: '2030-01-31T09:00:00+08:00',
};
const NOT_VALID = { en: 'is not valid', zh: '无效' };

const isWrongKind = (issue: Issue) =>
  !issue.path.length && (issue.code === 'invalid_type' || issue.code === 'invalid_value');

/** A value that fits no form of a union is judged by the form that it came closest to. */
export function flattenIssues(issues: Issue[]): Issue[] {
  return issues.flatMap((issue) => {
    if (issue.code !== 'invalid_union') return [issue];
    const forms = issue.errors.map(flattenIssues).filter((inner) => !inner.some(isWrongKind));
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

/** What the value must be, to follow its name. The issue needs its `input`. */
export function demandOf(issue: Issue): Wording {
  switch (issue.code) {
    case 'invalid_type':
      if (issue.expected === 'never') return { en: 'cannot be set here', zh: '在这里不能设置' };
      return issue.input === undefined ? DEMANDS.exist : DEMANDS.beOfType([issue.expected]);
    case 'invalid_value':
      return DEMANDS.beOneOf(issue.values);
    case 'invalid_union': {
      if (issue.input === undefined) return DEMANDS.exist;
      const values = issue.errors.flat().flatMap((inner) => (inner.code === 'invalid_value' ? inner.values : []));
      const options = 'options' in issue && issue.options ? issue.options : values;
      return options.length ? DEMANDS.beOneOf(options) : DEMANDS.beOfType([...new Set(expectedTypes(issue))]);
    }
    case 'too_small':
    case 'too_big': {
      const [bound, limit, sign] =
        issue.code === 'too_small' ? (['min', issue.minimum, '>'] as const) : (['max', issue.maximum, '<'] as const);
      if (issue.origin === 'string' && bound === 'min' && limit === 1)
        return { en: 'must not be empty', zh: '不能为空' };
      if (issue.origin === 'file') return DEMANDS.compare(`${sign}=`, `${figure(Number(limit))} B`);
      if (issue.origin === 'string' || issue.origin === 'array')
        return DEMANDS.haveSize(bound, limit, issue.origin === 'array' ? 'item' : 'character');
      return DEMANDS.compare(issue.inclusive ? `${sign}=` : sign, limit);
    }
    case 'not_multiple_of':
      return { en: `must be a multiple of ${issue.divisor}`, zh: `必须是 ${issue.divisor} 的整数倍` };
    case 'invalid_key':
      return issue.issues[0] ? demandOf(issue.issues[0]) : NOT_VALID;
    case 'invalid_format': {
      const [, pattern = '', flags] = issue.pattern?.match(/^\/(.*)\/(\w*)$/s) ?? [];
      const sample =
        FORMAT_SAMPLES[issue.format] ?? SAMPLES.find((text) => pattern && new RegExp(pattern, flags).test(text));
      if (!sample) return { en: 'is not written in the form that it needs', zh: '的格式不正确' };
      return { en: `must be written like "${sample}"`, zh: `的写法应类似 "${sample}"` };
    }
    default:
      return NOT_VALID;
  }
}

export const outlineOf = (schema: z.ZodType) =>
  z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }) as SchemaNode;

/** The names that may stand beside an unknown one: an object's fields, or the keys that a record allows. */
export function namesAt(root: SchemaNode, path: readonly PropertyKey[]): string[] {
  const keys = formsAt(root, path).flatMap((form) => form.propertyNames?.enum ?? []);
  return [...fieldsAt(root, path).keys(), ...keys.map(String)];
}
