import { compile, type JSONSchema } from 'json-schema-to-typescript';
import { inputSchema, outputSchemas } from '@/lib/domain/prompt/call-schemas';
import type { CompiledPrompt } from '@/lib/domain/prompt/compile';
import type { SchemaObject } from '@/lib/domain/prompt/languages/field-list';

const HEADER = '// Written by `reins types` from the prompts. Use it as `new Reins<Prompts>()`, and do not edit it.';

const OPTIONS = {
  bannerComment: '',
  // So that a misspelt field does not compile.
  additionalProperties: false,
  ignoreMinAndMaxItems: true,
  $refOptions: { resolve: { file: false, http: false } },
};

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
    for (const output of outputSchemas(version, all))
      outputs.add(output.schema ? await typeOf(output.version, 'Output', output.schema) : 'unknown');
    entries.push(`  ${JSON.stringify(version.prompt.id)}: { input: ${input}; output: ${[...outputs].join(' | ')} };\n`);
  }
  return `${[HEADER, `export type Prompts = {\n${entries.join('')}};`, ...declarations].join('\n\n')}\n`;
}
