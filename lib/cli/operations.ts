import fs from 'node:fs';
import path from 'node:path';
import type { SchemaNode } from '@/lib/domain/schema-outline';
import { usageError } from './failure';
import { parseReply, requireSuccess, sendRequest } from './http';

type Schema = SchemaNode & { format?: string };
type Described = {
  operationId: string;
  summary: string;
  'x-permission': string;
  parameters: { name: string; required: boolean; schema: Schema }[];
  requestBody?: { content: Record<string, { schema: Schema }> };
};
export type ApiOperation = ReturnType<typeof operationOf>;

function operationOf(
  method: string,
  address: string,
  { operationId, summary, parameters, requestBody, ...rest }: Described,
) {
  const body = Object.values(requestBody?.content ?? {})[0]?.schema;
  const inBody = Object.entries(body?.properties ?? {}).map(([name, schema]) => ({
    name,
    required: !!body?.required?.includes(name),
    schema: schema as Schema,
  }));
  return {
    name: operationId,
    summary,
    permission: rest['x-permission'],
    route: `${method.toUpperCase()} ${address.replace(/^\/api\/v1(\/projects\/\{project\})?/, '')}`,
    fields: [...parameters.filter(({ name }) => name !== 'project'), ...inBody].map(({ name, required, schema }) => ({
      name,
      required,
      schema,
    })),
  };
}

/** What this server can do, from its own description, so that a newer server needs no newer CLI. */
export async function fetchOperations(url: string): Promise<ApiOperation[]> {
  const { paths } = parseReply<{ paths: Record<string, Record<string, Described>> }>(
    requireSuccess(await sendRequest(`${url}/api/v1/openapi.json`)),
  );
  return Object.entries(paths)
    .flatMap(([address, methods]) =>
      Object.entries(methods).map(([method, described]) => operationOf(method, address, described)),
    )
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

const formsOf = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? [schema];

const typeNamesOf = (form: Schema) =>
  form.enum ?? form.const ?? (form.format === 'binary' ? 'file' : (form.type ?? 'any'));

export const describeType = (schema: Schema): string => [...new Set(formsOf(schema).flatMap(typeNamesOf))].join(' | ');

function parse(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw usageError({ en: `${name} must be JSON.`, zh: `${name} 应为 JSON。` });
  }
}

/** Text stays text wherever the field takes text, so that "007" and "true" arrive as typed. */
function fieldValue(name: string, schema: Schema, text: string): unknown {
  const types = formsOf(schema).flatMap(({ type }) => type ?? 'any');
  const isStructure = /^\s*[[{]/.test(text) && types.some((type) => ['array', 'object', 'any'].includes(type));
  if (types.includes('string') && !isStructure) return text;
  if (types.includes('array') && !isStructure) return text ? text.split(',') : [];
  return types.includes('any') && !isStructure ? text : parse(name, text);
}

/** `name=text`, `name:=json`, and `name@path` for a file or its text. */
export function parseFieldArguments(
  { name: operation, fields }: ApiOperation,
  pairs: string[],
): Record<string, unknown> {
  const input = new Map<string, unknown>();
  const see = {
    en: `"reins api ${operation} --describe" lists its fields.`,
    zh: `运行“reins api ${operation} --describe”查看它的字段。`,
  };
  for (const pair of pairs) {
    const [, name = pair, sign, text = ''] = /^(\w+)(:=|=|@)(.*)$/s.exec(pair) ?? [];
    const schema = sign && fields.find((field) => field.name === name)?.schema;
    if (!schema)
      throw usageError(
        { en: `"${name}" is no field=value of ${operation}.`, zh: `“${name}”不是 ${operation} 的“字段=值”。` },
        see,
      );
    if (formsOf(schema).some(({ format }) => format === 'binary')) {
      const file = text.replace(/^@/, '');
      input.set(name, [input.get(name) ?? [], new File([fs.readFileSync(file)], path.basename(file))].flat());
    } else if (sign === ':=') input.set(name, parse(name, text));
    else
      input.set(name, fieldValue(name, schema, sign === '@' ? fs.readFileSync(text === '-' ? 0 : text, 'utf8') : text));
  }
  const missing = fields.filter(({ name, required }) => required && !input.has(name)).map(({ name }) => name);
  if (missing.length)
    throw usageError(
      { en: `${operation} needs ${missing.join(', ')}.`, zh: `${operation} 需要提供 ${missing.join('、')}。` },
      see,
    );
  return Object.fromEntries(input);
}
