import { z } from 'zod';

type Schema = z.core.$ZodType;

const NOTHING = z.never();
const FOREIGN = Symbol('foreign');

/** Marks a shape that somebody else defines and adds to, such as OpenAI's message, so that `strict` leaves it open. */
export const foreign = <Foreign extends Schema>(schema: Foreign): Foreign => Object.assign(schema, { [FOREIGN]: true });

/** Where a wrapper, a list, a record or a pipe keeps the schemas inside it. */
const INNER = ['innerType', 'element', 'valueType', 'in', 'out'] as const;
type Parts = Partial<Record<(typeof INNER)[number] | 'catchall', Schema>> & {
  shape?: Record<string, Schema>;
  options?: Schema[];
};

function strictParts(parts: Parts): Parts {
  const { shape, catchall = NOTHING, options } = parts;
  if (shape)
    return { catchall, shape: Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, strict(field)])) };
  if (options) return { options: options.map(strict) };
  return Object.fromEntries(
    INNER.flatMap((name) => {
      const inner = parts[name] && strict(parts[name]);
      return inner === parts[name] ? [] : [[name, inner]];
    }),
  );
}

/** The same schema, whose objects at every depth refuse a field that they do not name, instead of dropping it. */
export function strict<Given extends Schema>(schema: Given): Given {
  if (FOREIGN in schema) return schema;
  const { def } = schema._zod;
  const changes = strictParts(def as Parts);
  if (!Object.keys(changes).length) return schema;
  const copy = z.clone(schema, z.util.mergeDefs(def, changes));
  const meta = z.globalRegistry.get(schema);
  if (meta) z.globalRegistry.add(copy, meta);
  return copy;
}
