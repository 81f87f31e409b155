import canonicalize from 'canonicalize';
import { isObject } from '../json';
import { formatFieldPath } from '../schema-faults';
import { type Locale, shorten, type Wording } from '../wording';
import { capitalized, itemLabelOf, labelOf } from './labels';
import type { SchemaObject as Fields } from './languages/field-list';
import { servedOrder, splitOrder } from './property-order';

type PromptChange = {
  path: string;
  kind: 'added' | 'removed' | 'changed' | 'reordered';
  /** A whole sentence, such as "Model · temperature 0.3 → 0.7". */
  message: Wording;
  /** Prose, to be compared word by word under the sentence. */
  text?: { before: string; after: string };
  /** It takes away something that guarded customers. */
  loosens: boolean;
};

/** `names` leads to it in people's words. */
type Place = {
  path: (string | number)[];
  names: Wording[];
  orders: Record<'before' | 'after', Map<unknown, string[]>>;
  /** What the project's own ratios are called, by id. */
  ratios: Map<string, Wording>;
};

const LONGEST_INLINE = 48;
const MOST_SHOWN = 200;
const GUARDS =
  /^(safety_constraints|constraints|output|style|input_schema|ratios|plugins)|^actions\[\d+\]\.(when|once_per|limits|confirm)/;
const KEYWORD_KEYS = new Set([
  'type',
  'role',
  'on_failure',
  'once_per',
  'format',
  'language',
  'applies_to',
  'intended',
]);
const REORDERED = { en: ' reordered', zh: '：调整了顺序' };
const IDENTITY_KEYS = ['name', 'id', 'target', 'type', 'role'];

const both = (write: (locale: Locale) => string): Wording => ({ en: write('en'), zh: write('zh') });
const canonical = (value: unknown) => canonicalize(value) ?? '';
const isProse = (value: unknown): value is string =>
  typeof value === 'string' && (value.length > LONGEST_INLINE || value.includes('\n'));
const lastKey = ({ path }: Place) => path.findLast((step) => typeof step === 'string') ?? '';

/** A value in words, with no JSON. */
function show(value: unknown, key: string, locale: Locale, inRange = false): string {
  const [comma, semicolon] = locale === 'zh' ? ['、', '；'] : [', ', '; '];
  if (Array.isArray(value))
    return value.map((item) => show(item, key, locale)).join(value.some(isObject) ? semicolon : comma);
  if (isObject(value))
    return Object.entries(value)
      .map(
        ([name, inner]) =>
          `${(key === 'properties' ? { en: name, zh: name } : labelOf(name))[locale]} ${show(inner, name, locale, inRange)}`,
      )
      .join(semicolon);
  if (typeof value === 'boolean') return (value ? { en: 'on', zh: '开' } : { en: 'off', zh: '关' })[locale];
  if (typeof value === 'number' && (key.endsWith('_share') || (inRange && /^(min|max)$/.test(key))))
    return `${+(value * 100).toPrecision(12)}%`;
  return KEYWORD_KEYS.has(key) ? labelOf(String(value))[locale] : String(value);
}

const brief = (value: unknown, place: Place, locale: Locale) =>
  shorten(show(value, lastKey(place), locale, place.path[0] === 'ratios'), MOST_SHOWN);

function change(place: Place, kind: PromptChange['kind'], rest: Wording, text?: PromptChange['text']): PromptChange {
  const path = formatFieldPath(place.path);
  const subject = (locale: Locale) => [...new Set(place.names.map((name) => name[locale]))].join(' · ');
  const message = both((locale) => capitalized(subject(locale)) + rest[locale]);
  return { path, kind, message, ...(text && { text }), loosens: kind === 'removed' && GUARDS.test(path) };
}

function presence(place: Place, kind: 'added' | 'removed', value: unknown): PromptChange {
  const verb = kind === 'added' ? { en: ' added', zh: '：新增' } : { en: ' removed', zh: '：删除' };
  const prose =
    isObject(value) && typeof value.content === 'string' ? value.content : isProse(value) ? value : undefined;
  if (prose !== undefined)
    return change(place, kind, verb, kind === 'added' ? { before: '', after: prose } : { before: prose, after: '' });
  const isSetting = kind === 'added' && typeof value !== 'object' && typeof place.path.at(-1) === 'string';
  if (isSetting)
    return change(place, kind, {
      en: ` set to ${brief(value, place, 'en')}`,
      zh: `：设为 ${brief(value, place, 'zh')}`,
    });
  const rest = both((locale) => {
    const shown = brief(value, place, locale);
    return verb[locale] + (shown && `${locale === 'en' ? ':' : ''} ${shown}`);
  });
  return change(place, kind, rest);
}

function identityOf(item: unknown): [key: string, value: string] | [] {
  const key = isObject(item) && IDENTITY_KEYS.find((name) => typeof item[name] === 'string');
  return key ? [key, item[key] as string] : [];
}

function itemPlace(list: Place, index: number, item: unknown): Place {
  const [key, value] = identityOf(item);
  const noun = itemLabelOf(lastKey(list));
  const named = key
    ? { en: `${noun.en} "${show(value, key, 'en')}"`, zh: `${noun.zh}“${show(value, key, 'zh')}”` }
    : noun;
  const name = key === 'role' ? (value === 'system' ? labelOf(value) : named) : named;
  return { ...list, path: [...list.path, index], names: [...list.names.slice(0, -1), name] };
}

/** For each new item, the index of the old one that it was: an equal one, or else one of the same name. */
function partnersOf(before: unknown[], after: unknown[]): (number | undefined)[] {
  const partners: (number | undefined)[] = after.map(() => undefined);
  for (const keyOf of [
    canonical,
    (item: unknown) => (isObject(item) ? canonical(identityOf(item)) : `=${canonical(item)}`),
  ]) {
    const taken = new Set(partners);
    const free = new Map<string, number[]>();
    for (let index = before.length - 1; index >= 0; index--) {
      const key = keyOf(before[index]);
      if (!taken.has(index)) (free.get(key) ?? free.set(key, []).get(key))?.push(index);
    }
    for (const [index, item] of after.entries()) partners[index] ??= free.get(keyOf(item))?.pop();
  }
  return partners;
}

function compareLists(before: unknown[], after: unknown[], place: Place): PromptChange[] {
  const partners = partnersOf(before, after);
  const kept = partners.filter((index) => index !== undefined);
  const keptSet = new Set(kept);
  const removed = [...before.entries()].filter(([index]) => !keptSet.has(index));
  const isMoved = kept.some((index, at) => index < (kept[at - 1] ?? -1));
  const moved = isMoved ? [change(place, 'reordered', REORDERED)] : compareOrders(before, after, place);

  if ([...before, ...after].every((item) => typeof item !== 'object')) {
    const sides = {
      removed: removed.map(([, item]) => item),
      added: after.filter((_, index) => partners[index] === undefined),
    };
    const listed = (['removed', 'added'] as const)
      .filter((kind) => sides[kind].length)
      .map((kind) => listing(place, kind, sides[kind]));
    return [...listed, ...moved];
  }
  const unnamed = (item: unknown) =>
    isObject(item) ? Object.fromEntries(Object.entries(item).filter(([key]) => key !== identityOf(item)[0])) : item;
  return [
    ...removed.map(([index, item]) => presence(itemPlace(place, index, item), 'removed', unnamed(item))),
    ...after.flatMap((item, index) => {
      const [partner, at] = [partners[index], itemPlace(place, index, item)];
      return partner === undefined ? presence(at, 'added', unnamed(item)) : compare(before[partner], item, at);
    }),
    ...moved,
  ];
}

/** Many words go under the sentence, so that a reviewer is never shown only some of them. */
function listing(place: Place, kind: 'added' | 'removed', items: unknown[]): PromptChange {
  return presence(place, kind, items.join(', ').length > MOST_SHOWN ? items.join(', ') : items);
}

function compareFields(before: Fields, after: Fields, place: Place): PromptChange[] {
  const read = (fields: Fields, key: string) => (Object.hasOwn(fields, key) ? fields[key] : undefined);
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap((key) => {
    const isName = place.orders.after.has(after);
    const own = String(place.path) === 'ratios' ? place.ratios.get(key) : undefined;
    const name = own ?? (isName || lastKey(place) === 'properties' ? { en: key, zh: key } : labelOf(key));
    const names = !isName && ['content', 'properties', 'use'].includes(key) ? place.names : [...place.names, name];
    return compare(read(before, key), read(after, key), { ...place, path: [...place.path, key], names });
  });
}

/** A model writes a schema's fields in the order that it is shown them. */
function compareOrders(before: unknown, after: unknown, place: Place): PromptChange[] {
  const [was = [], is = []] = [place.orders.before.get(before), place.orders.after.get(after)];
  const shared = (names: string[], others: Set<string>) => canonical(names.filter((name) => others.has(name)));
  if (shared(was, new Set(is)) === shared(is, new Set(was))) return [];
  const text = { before: was.join(', '), after: is.join(', ') };
  if (text.before.length + text.after.length > MOST_SHOWN) return [change(place, 'reordered', REORDERED, text)];
  const rest = {
    en: `${REORDERED.en}: ${text.before} → ${text.after}`,
    zh: `${REORDERED.zh} ${was.join('、')} → ${is.join('、')}`,
  };
  return [change(place, 'reordered', rest)];
}

function compare(before: unknown, after: unknown, place: Place): PromptChange[] {
  const sides = [before, after].filter((side) => side !== undefined);
  const changes = sides.every(Array.isArray)
    ? compareLists((before ?? []) as unknown[], (after ?? []) as unknown[], place)
    : sides.every(isObject) && (sides.length === 2 || place.path.length < 2)
      ? [
          ...compareFields((before ?? {}) as Fields, (after ?? {}) as Fields, place),
          ...compareOrders(before, after, place),
        ]
      : [];
  if (changes.length || canonical(before) === canonical(after)) return changes;
  if (sides.length === 1) return [presence(place, before === undefined ? 'added' : 'removed', sides[0])];
  if (typeof before === 'string' && typeof after === 'string' && (sides.some(isProse) || lastKey(place) === 'content'))
    return [change(place, 'changed', { en: ' changed', zh: '：已修改' }, { before, after })];
  const transition = both((locale) => ` ${brief(before, place, locale)} → ${brief(after, place, locale)}`);
  return [change(place, 'changed', transition)];
}

/** What changed in meaning between two prompt documents. Empty exactly when their fingerprints are equal. */
export function diffPrompts(
  before: Fields | undefined,
  after: Fields,
  ratios = new Map<string, Wording>(),
): PromptChange[] {
  const orders = { before: servedOrder(before ?? {}), after: servedOrder(after) };
  return compare(splitOrder(before ?? {}).content, splitOrder(after).content, { path: [], names: [], orders, ratios });
}
