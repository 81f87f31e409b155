import { isObject } from '@/lib/domain/json';
import type { Edit, Path } from '@/lib/domain/prompt/edit';
import { formsAt, type SchemaNode } from '@/lib/domain/schema-outline';

/** One place in the document: what it holds, what it may hold, and how to change it. */
export type Cursor = {
  path: Path;
  value: unknown;
  /** Of the forms that the schema allows here, the one that the value has. */
  form: SchemaNode;
  /** Every form allowed here. */
  forms: SchemaNode[];
  set(value: unknown): void;
  moveTo(index: number): void;
  append(items: unknown[]): void;
  at(step: string | number): Cursor;
  /** The same place, read as another form. */
  as(form: SchemaNode): Cursor;
  /** Several edits as one. */
  send(...edits: Edit[]): void;
};

const kindOf = (value: unknown) => (Array.isArray(value) ? 'array' : typeof value);
const kindIn = ({ type }: SchemaNode) => (type === 'integer' ? 'number' : type);

function formFor(forms: SchemaNode[], value: unknown): SchemaNode {
  const fits = (form: SchemaNode) =>
    kindIn(form) === kindOf(value) && [undefined, isObject(value) && value.type].includes(form.properties?.type?.const);
  const list = forms.find((form) => form.type === 'array');
  return (typeof value !== 'object' && list) || (forms.find(fits) ?? forms[0] ?? {});
}

/** A short spelling written out: `examples: faq` is `{ corpus: faq }`, and one condition is a list of one. */
function spelledOut(value: unknown, { type, required, properties = {} }: SchemaNode): unknown {
  if (value === undefined || value === null || typeof value === 'object') return value;
  if (type === 'array') return [value];
  if (type !== 'object') return value;
  const main = required?.[0] ?? ['reply', 'phrase'].find((key) => key in properties);
  return main && typeof value !== 'boolean' ? { [main]: value } : {};
}

function withEdit(whole: unknown, [step, ...rest]: Path, { value, moveTo }: Edit): unknown {
  if (step === undefined || moveTo !== undefined) return moveTo === undefined ? value : whole;
  const inner = withEdit((whole as Record<string, unknown> | undefined)?.[step], rest, { path: rest, value });
  if (typeof step === 'string') return { ...(whole as object), [step]: inner };
  return ((whole ?? []) as unknown[]).toSpliced(step, 1, ...(inner === undefined ? [] : [inner]));
}

export function cursorAt(
  outline: SchemaNode,
  path: Path,
  written: unknown,
  send: (...edits: Edit[]) => void,
  chosen?: SchemaNode,
): Cursor {
  const forms = formsAt(outline, path).filter((form) => form.type);
  const form = chosen ?? formFor(forms, written);
  const value = spelledOut(written, form) ?? undefined;
  // The file has no place inside a short spelling, so an edit there writes out the whole value.
  const sendInner =
    value === (written ?? undefined)
      ? send
      : (...edits: Edit[]) =>
          send({
            path,
            value: edits.reduce<unknown>((whole, edit) => withEdit(whole, edit.path.slice(path.length), edit), value),
          });
  return {
    path,
    value,
    form,
    forms,
    set: (next) => send({ path, value: next }),
    moveTo: (index) => send({ path, moveTo: index }),
    append: (items) =>
      sendInner(
        ...items.map((item, index) => ({
          path: [...path, (Array.isArray(value) ? value.length : 0) + index],
          value: item,
        })),
      ),
    send: sendInner,
    as: (other) => cursorAt(outline, path, written, send, other),
    at(step) {
      const inner =
        typeof value === 'object' && Object.hasOwn(value, step) ? (value as Record<string, unknown>)[step] : undefined;
      return cursorAt(outline, [...path, step], inner, sendInner);
    },
  };
}

export const cursorItems = (list: Cursor): Cursor[] =>
  Array.isArray(list.value) ? list.value.map((_, index) => list.at(index)) : [];

export const cursorText = ({ value }: Cursor): string =>
  typeof value === 'object' ? JSON.stringify(value) : String(value ?? '');

export const cursorKey = ({ path }: Cursor): string => path.findLast((step) => typeof step === 'string') ?? '';
