/** Readers for an upstream's JSON, where any field may be missing, null or of another type. */
export type JsonObject = Record<string, unknown>;

const NO_FIELDS: JsonObject = Object.freeze({});
const NO_ITEMS: readonly unknown[] = Object.freeze([]);

export const asObject = (value: unknown) =>
  typeof value === 'object' && value !== null ? (value as JsonObject) : NO_FIELDS;
export const asArray = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : NO_ITEMS);
export const asText = (value: unknown) => (typeof value === 'string' ? value : '');
export const asCount = (value: unknown) =>
  typeof value === 'number' && value > 0 && value < 2 ** 31 ? Math.round(value) : 0;
