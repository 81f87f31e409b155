import { z } from 'zod';
import { isObject } from '../json';
import type { CompiledPrompt } from './compile';
import type { SchemaObject } from './languages/field-list';

/** A value that a caller supplies. */
export const Variable = z.object({
  scope: z.enum(['input', 'facts']),
  name: z.string(),
  type: z.string().optional().describe('Its JSON Schema type, where that is declared or plain from its use'),
  required: z.boolean(),
  description: z.string().optional(),
  options: z.array(z.unknown()).optional(),
  default: z.unknown().optional(),
});
export type Variable = z.infer<typeof Variable>;

const pathsUsedBy = ({ references }: CompiledPrompt): string[][] => references.variables.flatMap((list) => list());

function declared({ prompt }: CompiledPrompt): Variable[] {
  const { properties, required }: SchemaObject = prompt.input_schema?.json ?? {};
  return Object.entries(isObject(properties) ? properties : {}).map(([name, field]) => {
    const { type, description, enum: options, default: preset } = isObject(field) ? field : ({} as SchemaObject);
    return {
      scope: 'input',
      name,
      type: [type].flat().find((each) => typeof each === 'string'),
      required: Array.isArray(required) && required.includes(name),
      description: description as string | undefined,
      options: options as unknown[] | undefined,
      default: preset,
    };
  });
}

function used(version: CompiledPrompt): Variable[] {
  // A name that stands alone in a condition is a yes or a no.
  const gates = new Set(
    [...version.references.conditions.keys()].flatMap((source) =>
      source.split(/\s*(?:&&|\|\||!(?!=)|\band\b|\bor\b)\s*/),
    ),
  );
  return pathsUsedBy(version)
    .sort((a, b) => b.length - a.length)
    .flatMap(([scope, name, inner]) => {
      if ((scope !== 'input' && scope !== 'facts') || name === undefined) return [];
      const isObjectLike = inner !== undefined && !['size', 'first', 'last'].includes(inner);
      const type = gates.has(`${scope}.${name}`) ? 'boolean' : isObjectLike ? 'object' : undefined;
      return [{ scope, name, type, required: false }];
    });
}

/** What these prompts declare, and then whatever else their templates and conditions read. */
export function variablesOf(versions: CompiledPrompt[]): Variable[] {
  const found = new Map<string, Variable>();
  for (const variable of [...versions.flatMap(declared), ...versions.flatMap(used)]) {
    const key = `${variable.scope}.${variable.name}`;
    if (!found.has(key)) found.set(key, variable);
  }
  return [...found.values()];
}
