import { z } from 'zod';
import { isObject } from '../../json';

export type SchemaObject = Record<string, unknown>;

const TYPES = new Map(
  Object.entries({
    str: 'string',
    text: 'string',
    enum: 'string',
    int: 'integer',
    float: 'number',
    bool: 'boolean',
    list: 'array',
    dict: 'object',
    map: 'object',
  }),
);
const HOLDS_SCHEMAS = [
  'items',
  'prefixItems',
  'additionalProperties',
  'contains',
  'not',
  'if',
  'then',
  'else',
  'allOf',
  'anyOf',
  'oneOf',
];
const NAMES_SCHEMAS = ['properties', 'patternProperties', '$defs', 'definitions'];

/** A schema written as a list: `- { name: age, type: integer, required: true }`, or just `- age`. */
export const FieldList = z.array(
  z.union([z.string().min(1), z.looseObject({ name: z.string().min(1), required: z.boolean().optional() })]),
);

function fromList(list: z.output<typeof FieldList>): SchemaObject {
  const fields = list.map((field) => (typeof field === 'string' ? { name: field } : field));
  return { type: 'object', properties: Object.fromEntries(fields.map(({ name, ...schema }) => [name, schema])) };
}

/** Turns the spellings that people use into JSON Schema: a list of fields, `min_length`, `required: true`, `type: list`. */
export function standardSchema(written: SchemaObject | z.output<typeof FieldList>): SchemaObject {
  const { min_length, max_length, ...schema } = Array.isArray(written) ? fromList(written) : written;
  const inner = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(inner) : isObject(value) ? standardSchema(value) : value;

  if (typeof schema.type === 'string') schema.type = TYPES.get(schema.type) ?? schema.type;
  const measure = schema.type === 'array' ? 'Items' : 'Length';
  if (min_length !== undefined) schema[`min${measure}`] = min_length;
  if (max_length !== undefined) schema[`max${measure}`] = max_length;
  // A bound such as 9223372036854775807 reaches here as the text that was typed.
  for (const bound of ['minimum', 'maximum'])
    if (typeof schema[bound] === 'string' && Number.isFinite(Number(schema[bound])))
      schema[bound] = Number(schema[bound]);
  if (typeof schema.required === 'boolean') delete schema.required;
  if (typeof schema.items === 'string') schema.items = { type: schema.items };

  const required = Object.entries(isObject(schema.properties) ? schema.properties : {})
    .filter(([, field]) => isObject(field) && field.required === true)
    .map(([name]) => name);
  if (required.length) schema.required = [...new Set([schema.required ?? [], required].flat())];

  for (const key of HOLDS_SCHEMAS) if (key in schema) schema[key] = inner(schema[key]);
  for (const key of NAMES_SCHEMAS) {
    const named = schema[key];
    if (isObject(named))
      schema[key] = Object.fromEntries(Object.entries(named).map(([name, value]) => [name, inner(value)]));
  }
  return schema;
}
