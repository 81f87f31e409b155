import { isObject } from '../json';

type Fields = Record<string, unknown>;

/**
 * A model writes a schema's properties in the order that it is shown them, so that order is content. Canonical JSON and
 * jsonb both sort keys, so a document holds it as lists, by JSON Pointer, under `property_order`. No file may have that
 * key, and it names only the `properties` that would be served in another order without it.
 */
export type PropertyOrder = Record<string, string[]>;

/** Keywords whose keys are names, and keywords that hold no schema. */
const NAMES = /^(properties|patternProperties|dependentSchemas|dependencies|\$defs|definitions)$/;
const DATA = /^(const|default|enum|examples?|x-.*)$/;
/** Each pointer repeats all the names above it, so without a bound a small file could fill the memory. */
const LONGEST_POINTER = 1000;

/** An object lists keys such as "1" first, whatever their order. Where that is wrong, `toJSON` has the right one. */
export function inOrder(fields: Fields, names: string[]): Fields {
  const keys = [...new Set([...names, ...Object.keys(fields)])].filter((key) => Object.hasOwn(fields, key));
  const ordered = Object.fromEntries(keys.map((key) => [key, fields[key]]));
  if (isSame(Object.keys(ordered), keys) || keys.includes('toJSON')) return ordered;
  return Object.defineProperty(ordered, 'toJSON', { value: () => new Proxy({ ...ordered }, { ownKeys: () => keys }) });
}

/** In the order of its JSON. */
export const orderedKeys = (fields: Fields): string[] =>
  Object.keys(typeof fields.toJSON === 'function' ? fields.toJSON() : fields);

const isSame = (one: string[], other: string[]) => one.every((name, at) => name === other[at]);
const asObjectLists = (names: string[]) => Object.keys(Object.fromEntries(names.map((name) => [name, true])));
const stepTo = (key: string | number) => `/${String(key).replaceAll('~', '~0').replaceAll('/', '~1')}`;

/** One `properties` or list of fields. `byDefault` is the order that it is served in unless the document gives one. */
type Found = { pointer: string; value: object; names: string[]; byDefault: string[]; schema?: Fields };

function* search(schema: unknown, above: string): Generator<Found> {
  if (typeof schema !== 'object' || schema === null || above.length > LONGEST_POINTER) return;
  for (const [key, inner] of Object.entries(schema)) {
    const pointer = above + stepTo(key);
    if (NAMES.test(key) && isObject(inner)) {
      if (key === 'properties' && Object.values(inner).every((one) => isObject(one) || typeof one === 'boolean')) {
        const names = orderedKeys(inner);
        yield { pointer, value: inner, names, byDefault: asObjectLists(names.toSorted()), schema: schema as Fields };
      }
      for (const [name, named] of Object.entries(inner)) yield* search(named, pointer + stepTo(name));
    } else if (!DATA.test(key)) yield* search(inner, pointer);
  }
}

/** A schema as written or as compiled. A list of fields has the pointers of the JSON Schema that it stands for. */
function* searchOwn(schema: unknown, above: string): Generator<Found> {
  if (!Array.isArray(schema))
    return yield* search(isObject(schema) && typeof schema.check === 'function' ? schema.json : schema, above);
  const pointer = `${above}/properties`;
  const fields = new Map(schema.map((field) => [String(isObject(field) ? field.name : field), field]));
  const names = [...fields.keys()];
  yield { pointer, value: schema, names, byDefault: asObjectLists(names) };
  for (const [name, field] of fields) yield* search(field, pointer + stepTo(name));
}

const at = (holder: unknown, key: string) => (isObject(holder) ? holder[key] : undefined);
const itemsOf = (list: unknown) => (Array.isArray(list) ? list : []).entries();

/** Every `properties` that a model sees, in a document, valid or not, or in a compiled prompt. */
function* propertiesIn({ output_contract, actions, model }: Fields): Generator<Found> {
  yield* searchOwn(at(output_contract, 'schema'), '/output_contract/schema');
  for (const [index, action] of itemsOf(actions))
    yield* searchOwn(at(action, 'parameters'), `/actions/${index}/parameters`);
  yield* search(at(model, 'parameters'), '/model/parameters');
  for (const [index, row] of itemsOf(at(model, 'table')))
    yield* search(at(row, 'parameters'), `/model/table/${index}/parameters`);
}

/** The order of a file as it was read, or nothing if it is the default throughout. */
export function writtenOrder(written: Fields): PropertyOrder | undefined {
  const moved = [...propertiesIn(written)].filter(({ names, byDefault }) => !isSame(names, byDefault));
  return moved.length ? Object.fromEntries(moved.map(({ pointer, names }) => [pointer, names])) : undefined;
}

export const withOrder = (content: Fields, order?: PropertyOrder | null): Fields =>
  order ? { ...content, property_order: order } : content;

export function splitOrder({ property_order, ...content }: Fields) {
  return { content, order: property_order as PropertyOrder | undefined };
}

/** Puts every `properties` that a model sees in its order, in place. */
export function applyPropertyOrder<Root extends Fields>(root: Root, order: PropertyOrder = {}): Root {
  for (const { pointer, schema } of propertiesIn(root)) {
    const names = order[pointer];
    if (schema && names) schema.properties = inOrder(schema.properties as Fields, names);
  }
  return root;
}

function sorted(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(sorted);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(entries.map(([key, inner]) => [key, sorted(inner)]));
}

/** A copy as it is served. Any other order of keys is no part of the fingerprint, so it must not show. */
export const asServed = (content: Fields, order: PropertyOrder | undefined): Fields =>
  applyPropertyOrder(sorted(content) as Fields, order);

/** For each of a document's `properties` that a model sees, the names in the order that it sees them. */
export function servedOrder(document: Fields): Map<unknown, string[]> {
  const { content, order } = splitOrder(document);
  return new Map(
    [...propertiesIn(content)].map(({ pointer, value, byDefault }) => [value, order?.[pointer] ?? byDefault]),
  );
}
