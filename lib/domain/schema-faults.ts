import type { ErrorObject } from 'ajv';
import type { Wording } from './wording';

const TYPE_NAMES: Record<string, Wording> = {
  string: { en: 'text', zh: '文本' },
  number: { en: 'a number', zh: '数字' },
  integer: { en: 'a whole number', zh: '整数' },
  int: { en: 'a whole number', zh: '整数' },
  boolean: { en: 'true or false', zh: ' true 或 false' },
  array: { en: 'a list', zh: '列表' },
  object: { en: 'an object', zh: '一组键值' },
  record: { en: 'an object', zh: '一组键值' },
  file: { en: 'a file', zh: '文件' },
  null: { en: 'null', zh: '空值' },
};
const COMPARISONS: Record<string, Wording> = {
  '>=': { en: 'at least', zh: '不能小于' },
  '<=': { en: 'at most', zh: '不能大于' },
  '>': { en: 'more than', zh: '必须大于' },
  '<': { en: 'less than', zh: '必须小于' },
};

/** What a value must be, to follow its name. Shared by JSON Schema and the prompt file, so that both read alike. */
export const DEMANDS = {
  exist: { en: 'is required', zh: '是必填项' },
  beOfType(types: string[]): Wording {
    const names = types.map((type) => TYPE_NAMES[type] ?? { en: type, zh: type });
    return {
      en: `must be ${names.map(({ en }) => en).join(' or ')}`,
      zh: `必须是${names.map(({ zh }) => zh).join('或')}`,
    };
  },
  beOneOf(values: readonly unknown[]): Wording {
    const shown = values.map((value) => (typeof value === 'string' ? value : JSON.stringify(value)));
    return { en: `must be one of: ${shown.join(', ')}`, zh: `只能是：${shown.join('、')}` };
  },
  compare: (comparison: string, limit: unknown): Wording => ({
    en: `must be ${COMPARISONS[comparison]?.en} ${limit}`,
    zh: `${COMPARISONS[comparison]?.zh} ${limit}`,
  }),
  haveSize(bound: 'min' | 'max', limit: unknown, unit: 'character' | 'item'): Wording {
    const [en, zh] = bound === 'min' ? ['at least', '至少要有'] : ['at most', '最多只能有'];
    return {
      en: `must have ${en} ${limit} ${unit}${limit === 1 ? '' : 's'}`,
      zh: `${zh} ${limit} ${unit === 'item' ? '项' : '个字符'}`,
    };
  },
};

function demandOf({ keyword, params, message }: ErrorObject): Wording {
  if (params.missingProperty !== undefined) return DEMANDS.exist;
  if (params.comparison) return DEMANDS.compare(params.comparison, params.limit);
  switch (keyword) {
    case 'type':
      return DEMANDS.beOfType([params.type].flat());
    case 'enum':
    case 'const':
      return DEMANDS.beOneOf(params.allowedValues ?? [params.allowedValue]);
    case 'minLength':
    case 'maxLength':
    case 'minItems':
    case 'maxItems':
      return DEMANDS.haveSize(
        keyword.startsWith('min') ? 'min' : 'max',
        params.limit,
        keyword.endsWith('Items') ? 'item' : 'character',
      );
    case 'additionalProperties':
      return { en: 'is not expected: remove it', zh: '是多余的字段，请删除' };
    case 'pattern':
      return { en: `must match the pattern ${params.pattern}`, zh: `必须符合格式 ${params.pattern}` };
    case 'format':
      return { en: `must be a valid ${params.format}`, zh: `必须是有效的 ${params.format}` };
    case 'uniqueItems':
      return { en: 'must not repeat an item', zh: '不能有重复项' };
    case 'anyOf':
    case 'oneOf':
      return { en: 'must take one of the allowed forms', zh: '必须符合其中一种允许的形式' };
    default:
      return { en: message ?? 'is not allowed', zh: `不符合 ${keyword} 规则（${message}）` };
  }
}

/** Such as `messages[0].role`. */
export const formatFieldPath = (path: readonly PropertyKey[]): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : `${index ? '.' : ''}${String(key)}`)).join('');

export const demandOnField = (path: string, demand: Wording): Wording => ({
  en: `${path || 'The value'} ${demand.en}`,
  zh: `${path ? `${path} ` : '该值'}${demand.zh}`,
});

/** A sentence that names the field and says how to fix it: "symptoms must be a list". */
export function schemaFault(error: ErrorObject): { path: string; message: Wording } {
  const parents = error.instancePath
    .split('/')
    .slice(1)
    .map((key) => (/^\d+$/.test(key) ? Number(key) : key.replaceAll('~1', '/').replaceAll('~0', '~')));
  const path = formatFieldPath(parents.concat(error.params.missingProperty ?? error.params.additionalProperty ?? []));
  return { path, message: demandOnField(path, demandOf(error)) };
}
