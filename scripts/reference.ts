// The pages of docs/reference, made from the code. `npm run docs` writes them, and test/docs.test.ts keeps them current.
import { z } from 'zod';
import { ServerEnv } from '@/lib/adapters/settings';
import { openApi } from '@/lib/api/control/openapi';
import { COMMANDS } from '@/lib/cli/commands';
import { operations } from '@/lib/control/registry';
import { PERMISSIONS, ROLE_NAMES } from '@/lib/domain/access/permissions';
import { Prompt } from '@/lib/domain/prompt/schema';

type Schema = {
  type?: string;
  description?: string;
  default?: unknown;
  const?: unknown;
  enum?: unknown[];
  pattern?: string;
  minimum?: number;
  maximum?: number;
  maxItems?: number;
  maxLength?: number;
  anyOf?: Schema[];
  oneOf?: Schema[];
  items?: Schema;
  properties?: Record<string, Schema>;
  required?: string[];
  propertyNames?: Schema;
  additionalProperties?: Schema;
};

const code = (value: unknown) => `\`${value}\``;

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [headings, headings.map(() => '---'), ...rows].map(line).join('\n');
}

const page = (title: string, ...blocks: string[]) =>
  `${['<!-- Made by `npm run docs`. Edit the code, not this page. -->', `# ${title}`, ...blocks].join('\n\n')}\n`;

/** Zod leaves out a default that is not written as its input is, such as a duration's, in milliseconds. */
const schemaOf = (type: z.ZodType) =>
  z.toJSONSchema(type, {
    io: 'input',
    unrepresentable: 'any',
    override({ zodSchema, jsonSchema }) {
      if (zodSchema instanceof z.ZodDefault) jsonSchema.default = zodSchema.def.defaultValue;
    },
  }) as Schema;

const formsOf = (schema: Schema): Schema[] => (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? [schema];
const isDuration = ({ pattern }: Schema) => Boolean(pattern?.includes('ms|s|m|h|d'));
const isJsonSchema = ({ description }: Schema) => Boolean(description?.includes('JSON Schema'));

function typeOf(schema: Schema): string {
  if (isJsonSchema(schema)) return '[schema](../prompt-file.md#schemas)';
  const forms = formsOf(schema).map((form) => {
    const { type = 'any', items = {}, minimum, maximum = Number.MAX_SAFE_INTEGER, maxItems, maxLength } = form;
    if (form.enum ?? form.const) return (form.enum ?? [form.const]).map(code).join(', ');
    if (isDuration(form)) return 'duration';
    if (type === 'array') return `list${maxItems ? ` (${maxItems})` : ''} of ${typeOf(items)}`;
    if (maxLength) return `string (${maxLength})`;
    if (minimum === undefined) return type;
    return maximum < Number.MAX_SAFE_INTEGER ? `${type}, ${minimum} to ${maximum}` : `${type}, from ${minimum}`;
  });
  return [...new Set(forms)].join(' or ');
}

function defaultOf(schema: Schema): string {
  const value = schema.default;
  if (typeof value === 'number' && isDuration(schema)) return code(value % 1000 ? `${value}ms` : `${value / 1000}s`);
  if (Array.isArray(value)) return value.map(code).join(', ');
  return value === undefined || typeof value === 'object' ? '' : code(value);
}

/** A row for each key under `schema`, at any depth. */
function keyRows(schema: Schema, path = ''): string[][] {
  if (isJsonSchema(schema)) return [];
  return formsOf(schema).flatMap(({ items, properties = {}, required = [], propertyNames, additionalProperties }) => {
    if (items) return keyRows(items, `${path}[]`);
    if (propertyNames?.enum && additionalProperties) {
      const names = propertyNames.enum.map(code).join(', ');
      return [[code(`${path}.*`), 'object', '', `One of ${names}`], ...keyRows(additionalProperties, `${path}.*`)];
    }
    const parent = properties.type?.const ? path.replace(/\[\]$/, `[${properties.type.const}]`) : path;
    return Object.entries(properties).flatMap(([name, key]) => {
      const keyPath = parent ? `${parent}.${name}` : name;
      const usual = required.includes(name) ? 'required' : defaultOf(key);
      return [[code(keyPath), typeOf(key), usual, key.description ?? ''], ...keyRows(key, keyPath)];
    });
  });
}

function promptKeysPage(): string {
  const headings = ['Key', 'Type', 'Default', 'Meaning'];
  const prompt = schemaOf(Prompt);
  const sections = Object.entries(prompt.properties ?? {})
    .map(([name, key]) => ({ name, rows: keyRows(key, name) }))
    .filter(({ rows }) => rows.length);
  return page(
    'Prompt keys',
    'Every key of [the prompt file](../prompt-file.md). `[]` stands for each item of a list, and a number in brackets is the greatest length. A duration is a number with `ms`, `s`, `m`, `h` or `d`, such as `15s`.',
    'Several objects can be written as just their main key: `examples: faq` means `examples: {corpus: faq}`. The same goes for `knowledge`, `empathy`, a plugin, and the patterns, rules, elements and fallback of a contract.',
    table(
      headings,
      keyRows(prompt).filter(([key]) => !/[.[]/.test(String(key))),
    ),
    ...sections.flatMap(({ name, rows }) => [`## ${name}`, table(headings, rows)]),
  );
}

const settingsPage = () =>
  page(
    'Settings',
    'The server reads these environment variables [when it starts](../operations.md). An empty one counts as not set.',
    table(['Variable', 'Type', 'Default', 'Meaning'], keyRows(schemaOf(ServerEnv))),
    'It also reads the standard variables for [a proxy](../operations.md#a-proxy-for-outgoing-calls), for [TLS to PostgreSQL](../operations.md#tls) and for [OpenTelemetry](../alerts.md#opentelemetry). The command line has [its own](../cli.md#logging-in).',
  );

const commandsPage = () =>
  page(
    'Commands',
    'Every command of [the command line](../cli.md). Each also takes `--json` and `--help`.',
    ...COMMANDS.flatMap(([, commands]) => commands).flatMap(({ usage, summary, options = {}, examples }) => {
      const rows = Object.entries(options).map(([flags, meaning]) => [code(flags), meaning.en]);
      return [
        `## ${usage.split(' ')[0]}`,
        `${code(`reins ${usage}`)}: ${summary.en}`,
        ['```sh', ...examples, '```'].join('\n'),
        ...(rows.length ? [table(['Option', 'Meaning'], rows)] : []),
      ];
    }),
  );

type DescribedOperation = {
  operationId: string;
  summary: string;
  tags: [area: string];
  'x-permission': string;
  parameters: { name: string; in: string; required: boolean }[];
  requestBody?: { content: Record<string, { schema: Schema }> };
};

function operationRow(route: string, operation: DescribedOperation): string[] {
  const { properties = {}, required = [] } = Object.values(operation.requestBody?.content ?? {})[0]?.schema ?? {};
  const fields = [
    ...operation.parameters.filter((parameter) => parameter.in === 'query'),
    ...Object.keys(properties).map((name) => ({ name, required: required.includes(name) })),
  ].map((field) => code(field.required ? field.name : `${field.name}?`));
  return [code(operation.operationId), code(route), operation['x-permission'], fields.join(', '), operation.summary];
}

function operationsPage(): string {
  const paths = openApi(operations).paths as Record<string, Record<string, DescribedOperation>>;
  const described = Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        name: operation.operationId,
        area: operation.tags[0],
        row: operationRow(`${method.toUpperCase()} ${path.replace('/api/v1/projects/{project}/', '/')}`, operation),
      })),
    )
    .toSorted((a, b) => (a.name < b.name ? -1 : 1));
  const areas = [...new Set(described.map(({ area }) => area))];
  return page(
    'API operations',
    'Every call of [the control API](../api.md). A path that does not start with `/api/v1` is under `/api/v1/projects/{project}`. Fields go in the query of a `GET` or a `DELETE`, and otherwise in the body. `?` marks an optional one. For their types, run `reins api <name> --describe`.',
    areas.map((area) => `[${area}](#${area.toLowerCase()})`).join(' · '),
    ...areas.flatMap((area) => [
      `## ${area}`,
      table(
        ['Name', 'Route', '[Permission](#permissions)', 'Fields', 'Summary'],
        described.filter((operation) => operation.area === area).map(({ row }) => row),
      ),
    ]),
    '## Permissions',
    'A person needs one of these [roles](../access.md#roles). A deploy key can never do more than its owner. `signed-in` needs a login to any project, and `anyone` needs nothing.',
    table(
      ['Permission', 'Roles', 'Deploy key'],
      Object.entries(PERMISSIONS).map(([name, { roles, key }]) => [
        name,
        roles.map((role) => ROLE_NAMES[role].en).join(', '),
        key ? 'Yes' : 'No',
      ]),
    ),
  );
}

export const REFERENCE_PAGES: Record<string, () => string> = {
  'docs/reference/commands.md': commandsPage,
  'docs/reference/operations.md': operationsPage,
  'docs/reference/prompt-keys.md': promptKeysPage,
  'docs/reference/settings.md': settingsPage,
};
