export type Schema = {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  examples?: unknown[];
} & Partial<Record<'default' | 'example' | 'const', unknown>> &
  Partial<Record<'minimum' | 'minLength' | 'minItems', number>>;

/** A plain value that fits a schema, so that a prompt with required inputs can be tried at all. */
export function sampleOf(schema: Schema): unknown {
  const given = schema.default ?? schema.example ?? schema.examples?.[0] ?? schema.const ?? schema.enum?.[0];
  if (given !== undefined) return given;
  switch ([schema.type ?? (schema.properties ? 'object' : 'string')].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [name, sampleOf(schema.properties?.[name] ?? {})]),
      );
    case 'array':
      return [sampleOf(schema.items ?? {})];
    case 'number':
    case 'integer':
      return schema.minimum ?? 1;
    case 'boolean':
      return false;
    default:
      return 'test'.padEnd(Math.min(schema.minLength ?? 0, 1000), '.');
  }
}

export const sampleInput = (schema: Schema = {}) => sampleOf({ ...schema, type: 'object' }) as Record<string, unknown>;
