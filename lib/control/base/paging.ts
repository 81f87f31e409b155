import { z } from 'zod';

export const paging = {
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
  cursor: z.string().max(500).optional(),
};

/** For a list that is ordered by a serial number. */
export const serialPaging = {
  ...paging,
  cursor: z
    .string()
    .regex(/^\d{1,9}$/)
    .optional(),
};

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z.object({ items: z.array(item), next: z.string().nullable() });

/** The query for a page whose cursor is the id of the last row before it. */
export const rowsAfter = (cursor: string | undefined, limit: number) => ({
  ...(cursor && { cursor: { id: cursor }, skip: 1 }),
  take: limit + 1,
});

/** Turns a query for `limit + 1` rows into a page. */
export function pageOf<Item>(found: Item[], limit: number, cursorOf: (last: Item) => string) {
  const items = found.slice(0, limit);
  const last = items.at(-1);
  return { items, next: last && found.length > limit ? cursorOf(last) : null };
}

const slicing = {
  limit: paging.limit.unwrap().optional().describe('By default, the whole list'),
  cursor: z.coerce.number<string>().int().min(0).optional(),
};

type Definition = {
  route: string;
  input: z.ZodType;
  output: z.ZodType;
  handler(input: unknown, context: unknown): unknown;
};

/** Every list takes `limit` and `cursor`. A short one, whose handler reads it whole, is cut into pages here. */
export function withPaging<Operation extends Definition>(operation: Operation): Operation {
  const { route, input, output, handler } = operation;
  const isList = route.startsWith('GET') && output instanceof z.ZodObject && output.shape.items && output.shape.next;
  if (!isList || !(input instanceof z.ZodObject) || input.shape.limit) return operation;
  return {
    ...operation,
    input: input.safeExtend(slicing),
    async handler({ limit = Infinity, cursor = 0, ...filters }: { limit?: number; cursor?: number }, context: unknown) {
      const list = (await handler(filters, context)) as { items: unknown[] };
      const end = cursor + limit;
      return { ...list, items: list.items.slice(cursor, end), next: end < list.items.length ? String(end) : null };
    },
  };
}

/** A moment: a Date in handlers, ISO text on the wire. */
export const Moment = z
  .date()
  .transform((date) => date.toISOString())
  .pipe(z.iso.datetime());
