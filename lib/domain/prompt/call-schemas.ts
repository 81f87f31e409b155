// What a prompt takes and gives, as JSON Schema. The types of every client are made from these.
import { isObject } from '../json';
import type { CompiledPrompt } from './compile';
import type { SchemaObject } from './languages/field-list';
import { variablesOf } from './variables';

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
export function inputSchema(root: CompiledPrompt, all: CompiledPrompt[]): SchemaObject | undefined {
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

/** Each prompt that may answer in its place, with the schema of its reply if it has one. */
export const outputSchemas = (root: CompiledPrompt, all: CompiledPrompt[]) =>
  reach(root, (version) => routedTo(version, all)).map((version) => ({
    version,
    schema: version.prompt.output_contract?.schema?.json,
  }));
