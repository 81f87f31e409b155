import { Problem } from '@/lib/domain/problem';

/** A path or a query string holds as text what a body holds as a number. */
const isSame = (one: unknown, other: unknown) =>
  one === other || (typeof one !== 'object' && typeof other !== 'object' && String(one) === String(other));

/** A request's fields as one object. A field with two values is refused, since either would be dropped unseen. */
export function collectFields(entries: Iterable<[string, unknown]>, status = 422): Record<string, unknown> {
  const fields = new Map<string, unknown>();
  for (const [path, value] of entries) {
    if (fields.has(path) && !isSame(fields.get(path), value)) {
      const cause = {
        en: `"${path}" is given twice, with different values. Give it once.`,
        zh: `“${path}”出现了两次，且取值不同。请只提供一次。`,
      };
      throw new Problem(status, 'invalid_request', { cause, errors: [{ path, message: cause }] });
    }
    fields.set(path, value);
  }
  return Object.fromEntries(fields);
}
