import { inOrder, keysOf } from '@/lib/domain/prompt/property-order';
import { type Fields, fields, items, words } from '../untyped-json';

const FORMATS = 'date-time time date duration email hostname uri ipv4 ipv6 uuid'.split(' ');
const KEPT = ['type', 'title', 'required', 'enum', 'const', '$ref'];
const NAMED = ['properties', '$defs', 'definitions'];
const LISTS: Record<string, string> = { anyOf: 'anyOf', oneOf: 'anyOf', allOf: 'allOf' };

/** Closing it would forbid what the schema is there to allow. */
function isOpen(schema: Fields): boolean {
  const { type, properties, additionalProperties, patternProperties, required } = schema;
  if (![type].flat().includes('object') && !properties) return false;
  const lacksOne = items(required).some((name) => !Object.hasOwn(fields(properties), words(name)));
  return !properties || lacksOne || Boolean(additionalProperties || patternProperties);
}

/** Each part, once closed, would forbid the fields of the others. */
const isCombined = (schema: Fields) =>
  items(schema.allOf).length > 1 || ('properties' in schema && Object.keys(LISTS).some((key) => key in schema));

const isTyped = (schema: Fields) =>
  ['type', 'enum', 'const', '$ref', 'properties', ...Object.keys(LISTS)].some((key) => key in schema);

/**
 * The subset of JSON Schema that Claude enforces: every object is closed, and a bound is only described. Undefined where
 * that would change what the schema means.
 */
export function closedSchema(root: unknown): Fields | undefined {
  let fits = true;

  const closeEach = (named: Fields) =>
    inOrder(Object.fromEntries(Object.entries(named).map(([name, one]) => [name, close(one)])), keysOf(named));

  function close(value: unknown): Fields {
    const schema = fields(value);
    if (isOpen(schema) || isCombined(schema) || !isTyped(schema) || schema.$ref === '#') fits = false;
    const closed: Fields = {};
    const described = [words(schema.description)];
    for (const [key, inner] of Object.entries(schema)) {
      if (KEPT.includes(key) || (key === 'format' && FORMATS.includes(words(inner)))) closed[key] = inner;
      else if (NAMED.includes(key)) closed[key] = closeEach(fields(inner));
      else if (Object.hasOwn(LISTS, key)) closed[words(LISTS[key])] = items(inner).map(close);
      else if (key === 'items') closed.items = close(inner);
      else if (!/^(\$|description$|additionalProperties$)/.test(key))
        described.push(`${key}: ${JSON.stringify(inner)}`);
    }
    const description = described.filter(Boolean).join('\n');
    if (description) closed.description = description;
    return schema.properties ? { type: 'object', ...closed, additionalProperties: false } : closed;
  }

  const closed = close(root);
  return fits ? closed : undefined;
}
