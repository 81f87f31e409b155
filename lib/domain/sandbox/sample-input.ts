export type Schema = {
  type?: string | string[];
  properties?: Record<string, Schema>;
  required?: string[];
  items?: Schema;
  enum?: unknown[];
  examples?: unknown[];
  format?: string;
  anyOf?: Schema[];
  oneOf?: Schema[];
} & Partial<Record<'default' | 'example' | 'const', unknown>> &
  Partial<Record<'minimum' | 'exclusiveMinimum' | 'maximum' | 'minLength' | 'maxLength' | 'minItems', number>>;

const FORMATS: Record<string, string> = {
  date: '2030-01-31',
  'date-time': '2030-01-31T09:00:00Z',
  time: '09:00:00Z',
  email: 'name@example.com',
  uri: 'https://example.com',
  url: 'https://example.com',
  uuid: '00000000-0000-4000-8000-000000000000',
};

/** A plain value that fits a schema, so that a prompt with required inputs can be tried at all. */
function sampleOf(schema: Schema): unknown {
  const given = schema.default ?? schema.example ?? schema.examples?.[0] ?? schema.const ?? schema.enum?.[0];
  if (given !== undefined) return given;
  const [form] = schema.anyOf ?? schema.oneOf ?? [];
  if (form && !schema.type) return sampleOf(form);
  switch ([schema.type ?? (schema.properties ? 'object' : 'string')].flat()[0]) {
    case 'object':
      return Object.fromEntries(
        (schema.required ?? []).map((name) => [name, sampleOf(schema.properties?.[name] ?? {})]),
      );
    case 'array':
      return Array.from({ length: Math.min(schema.minItems || 1, 100) }, () => sampleOf(schema.items ?? {}));
    case 'number':
    case 'integer':
      return schema.minimum ?? Math.min((schema.exclusiveMinimum ?? 0) + 1, schema.maximum ?? Infinity);
    case 'boolean':
      return false;
    default:
      return (
        FORMATS[schema.format ?? ''] ??
        'test'.padEnd(Math.min(schema.minLength ?? 0, 1000), '.').slice(0, schema.maxLength)
      );
  }
}

export const sampleInput = (schema: Schema = {}) => sampleOf({ ...schema, type: 'object' }) as Record<string, unknown>;
