import { inOrder, orderedKeys } from '@/lib/domain/prompt/property-order';
import { asArray, asObject, asText, type JsonObject } from '../untyped-json';

const FORMATS = 'date-time time date duration email hostname uri ipv4 ipv6 uuid'.split(' ');
const KEPT = ['type', 'title', 'required', 'enum', 'const', '$ref'];
const NAMED = ['properties', '$defs', 'definitions'];
const LISTS: Record<string, string> = { anyOf: 'anyOf', oneOf: 'anyOf', allOf: 'allOf' };

/** Closing it would forbid what the schema is there to allow. */
function isOpen(schema: JsonObject): boolean {
  const { type, properties, additionalProperties, patternProperties, required } = schema;
  if (![type].flat().includes('object') && !properties) return false;
  const lacksOne = asArray(required).some((name) => !Object.hasOwn(asObject(properties), asText(name)));
  return !properties || lacksOne || Boolean(additionalProperties || patternProperties);
}

/** Each part, once closed, would forbid the fields of the others. */
const isCombined = (schema: JsonObject) =>
  asArray(schema.allOf).length > 1 || ('properties' in schema && Object.keys(LISTS).some((key) => key in schema));

const isTyped = (schema: JsonObject) =>
  ['type', 'enum', 'const', '$ref', 'properties', ...Object.keys(LISTS)].some((key) => key in schema);

/**
 * The subset of JSON Schema that Claude enforces: every object is closed, and a bound is only described. Undefined where
 * that would change what the schema means.
 */
export function closedSchema(root: unknown): JsonObject | undefined {
  let fits = true;

  const closeEach = (named: JsonObject) =>
    inOrder(Object.fromEntries(Object.entries(named).map(([name, one]) => [name, close(one)])), orderedKeys(named));

  function close(value: unknown): JsonObject {
    const schema = asObject(value);
    if (isOpen(schema) || isCombined(schema) || !isTyped(schema) || schema.$ref === '#') fits = false;
    const closed: JsonObject = {};
    const described = [asText(schema.description)];
    for (const [key, inner] of Object.entries(schema)) {
      if (KEPT.includes(key) || (key === 'format' && FORMATS.includes(asText(inner)))) closed[key] = inner;
      else if (NAMED.includes(key)) closed[key] = closeEach(asObject(inner));
      else if (Object.hasOwn(LISTS, key)) closed[asText(LISTS[key])] = asArray(inner).map(close);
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
