/** Readers for an upstream's JSON, where any field may be missing, null or of another type. */
export type Fields = Record<string, unknown>;

const NO_FIELDS: Fields = Object.freeze({});
const NO_ITEMS: readonly unknown[] = Object.freeze([]);

export const fields = (value: unknown) => (typeof value === 'object' && value !== null ? (value as Fields) : NO_FIELDS);
export const items = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : NO_ITEMS);
export const words = (value: unknown) => (typeof value === 'string' ? value : '');
export const count = (value: unknown) =>
  typeof value === 'number' && value > 0 && value < 2 ** 31 ? Math.round(value) : 0;
