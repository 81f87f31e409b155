import { compile, type JSONSchema } from 'json-schema-to-typescript';
import { isObject } from '@/lib/domain/json';
import type { CompiledPrompt } from '@/lib/domain/prompt/compile';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';
import { variablesOf } from '@/lib/domain/prompt/variables';

const HEADER = '// Written by `reins types` from the prompts. Use it as `new Reins<Prompts>()`, and do not edit it.';

const OPTIONS = {
  bannerComment: '',
  // So that a misspelt field does not compile.
  additionalProperties: false,
  ignoreMinAndMaxItems: true,
  $refOptions: { resolve: { file: false, http: false } },
};

const routedTo = ({ prompt }: CompiledPrompt, all: CompiledPrompt[]) =>
  all.filter(({ prompt: { id, tags } }) =>
    prompt.routing_rules.some(({ target }) =>
      typeof target === 'string' ? target === id : target.tags.every((tag) => tags.includes(tag)),
    ),
  );

const includedBy = ({ references }: CompiledPrompt, all: CompiledPrompt[]) =>
  all.filter(({ prompt }) => references.includes.has(prompt.id));

/** The prompt itself, and all that `next` leads to from it. */
function reach(root: CompiledPrompt, next: (version: CompiledPrompt) => CompiledPrompt[]) {
  const found = new Set([root]);
  for (const version of found) for (const other of next(version)) found.add(other);
  return [...found];
}

/** Its own schema, and as optional fields whatever else its templates, fragments and route targets read. */
function inputSchema(root: CompiledPrompt, all: CompiledPrompt[]): SchemaObject | undefined {
  const { json = {}, defaults = {} } = root.prompt.input_schema ?? {};
  const reached = reach(root, (version) => [...routedTo(version, all), ...includedBy(version, all)]);
  const read = variablesOf(reached).filter(({ scope }) => scope === 'input');
  if (!read.length && !root.prompt.input_schema) return;
  const others = read.map(({ name, type, options }) => [name, options ? { enum: options } : scalar(type)]);
  const properties = { ...Object.fromEntries(others), ...(isObject(json.properties) && json.properties) };
  const required = [json.required ?? []].flat().filter((name) => !Object.hasOwn(defaults, String(name)));
  return { type: 'object', ...json, properties, required };
}

const scalar = (type?: string) => (type && type !== 'object' && type !== 'array' ? { type } : {});

/** A title or an id would name the type. The copy is for the library, which writes to its schema. */
const declare = ({ title: _, $id: __, id: ___, ...schema }: SchemaObject, name: string) =>
  compile(structuredClone(schema) as JSONSchema, name, OPTIONS);

/** The text of a TypeScript file whose `Prompts` types `chat`, `stream` and `render` for each of these prompts. */
export async function promptTypes(versions: CompiledPrompt[]): Promise<string> {
  const all = versions.toSorted((a, b) => (a.prompt.id < b.prompt.id ? -1 : 1));
  const declarations: string[] = [];
  const named = new Set<string>();

  /** Each in a namespace of its own, since two schemas may define the same name. */
  async function typeOf(version: CompiledPrompt, name: 'Input' | 'Output', schema: SchemaObject) {
    const space = `Prompt${all.indexOf(version) + 1}${name}`;
    if (!named.has(space)) {
      const body = (await declare(schema, name)).trimEnd().replace(/^(?=.)/gm, '  ');
      declarations.push(`declare namespace ${space} {\n${body}\n}`);
      named.add(space);
    }
    return `${space}.${name}`;
  }

  const entries: string[] = [];
  for (const version of all) {
    const schema = inputSchema(version, all);
    const input = schema ? await typeOf(version, 'Input', schema) : 'Record<string, never>';
    const outputs = new Set<string>();
    for (const answering of reach(version, (each) => routedTo(each, all))) {
      const output = answering.prompt.output_contract?.schema?.json;
      outputs.add(output ? await typeOf(answering, 'Output', output) : 'unknown');
    }
    entries.push(`  ${JSON.stringify(version.prompt.id)}: { input: ${input}; output: ${[...outputs].join(' | ')} };\n`);
  }
  return `${[HEADER, `export type Prompts = {\n${entries.join('')}};`, ...declarations].join('\n\n')}\n`;
}
