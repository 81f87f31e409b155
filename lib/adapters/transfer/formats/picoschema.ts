import { isObject } from '@/lib/domain/json';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';
import { inOrder } from '@/lib/domain/prompt/property-order';
import type { DataNode } from '../reading/data-node';
import { ImportError, type Importer } from '../reading/importer';

const SCALARS = ['any', 'boolean', 'integer', 'null', 'number', 'string'];

function described(text: string): [string, { description?: string }] {
  const [, type = '', description] = /^([^,]*)(?:, *(.*))?$/s.exec(text) ?? [];
  return [type.trim(), description ? { description } : {}];
}

const malformed = ({ place, path }: DataNode) =>
  new ImportError(
    {
      en: `This is not valid Picoschema. Write "${path.at(-1)}" as "name: type", or as name(array), name(object) or name(enum).`,
      zh: `Picoschema 有误。请把“${path.at(-1)}”写成“名称: 类型”，或 名称(array)、名称(object)、名称(enum)。`,
    },
    place,
  );

function scalar(reading: Importer, field: DataNode, text: string): SchemaObject {
  const [type, description] = described(text);
  if (SCALARS.includes(type)) return type === 'any' ? description : { type, ...description };
  const message = {
    en: `The schema "${type}" is defined in code, so any value is accepted here.`,
    zh: `结构“${type}”定义在代码中，无法导入，这里将接受任意值。`,
  };
  reading.note('left_out', message, field.place);
  return description;
}

function property(reading: Importer, field: DataNode, kind: string | undefined): SchemaObject {
  if (kind === undefined) return fromPico(reading, field);
  const [type, description] = described(kind);
  if (type === 'array') return { type, items: fromPico(reading, field), ...description };
  if (type === 'object') return { ...fromPico(reading, field), ...description };
  if (type === 'enum' && Array.isArray(field.value)) return { enum: field.value, ...description };
  throw malformed(field);
}

function orNull(schema: SchemaObject): SchemaObject {
  if (Array.isArray(schema.enum)) return { ...schema, enum: [...new Set([...schema.enum, null])] };
  return typeof schema.type === 'string' ? { ...schema, type: [...new Set([schema.type, 'null'])] } : schema;
}

function fromPico(reading: Importer, field: DataNode): SchemaObject {
  if (typeof field.value === 'string') return scalar(reading, field, field.value);
  if (field.isSet && !isObject(field.value)) throw malformed(field);
  const [properties, required] = [new Map<string, SchemaObject>(), [] as string[]];
  let additionalProperties: unknown = false;
  for (const [key, inner] of field.entries) {
    const [, name = '', optional, kind] = /^([^(]*?)(\?)?(?:\((.*)\))?$/s.exec(key) ?? [];
    if (key === '(*)') additionalProperties = fromPico(reading, inner);
    else if (!name) throw malformed(inner);
    else if (optional) properties.set(name, orNull(property(reading, inner, kind)));
    else {
      properties.set(name, property(reading, inner, kind));
      required.push(name);
    }
  }
  const ordered = inOrder(Object.fromEntries(properties), [...properties.keys()]);
  const schema = { type: 'object', properties: ordered, additionalProperties };
  return required.length ? { ...schema, required } : schema;
}

/** Dotprompt's schemas are JSON Schema or its own short form. */
export function readPicoschema(reading: Importer, field: DataNode): SchemaObject | undefined {
  if (!field.isSet) return;
  const { value } = field;
  if (isObject(value) && [...SCALARS, 'object', 'array'].includes(String(value.type))) return value;
  if (isObject(value) && isObject(value.properties)) return { ...value, type: 'object' };
  const schema = fromPico(reading, field);
  return schema.type ? schema : undefined;
}
