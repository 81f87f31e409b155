import canonicalize from 'canonicalize';
import {
  type Document,
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type Scalar,
  stringify,
  visit,
  type YAMLMap,
} from 'yaml';
import { attachComments, inheritComments, reinsertPair, type Surroundings, surroundingsOf } from './comments';
import { SourceError } from './languages/source-error';
import { splitOrder, withOrder, writtenOrder } from './property-order';
import { documentOf, nodeAt, normalizeSource, parseYaml } from './yaml-file';
import { yamlKeyOf } from './yaml-value';

export type Path = readonly (string | number)[];

/** Sets the value at a path, or removes it when there is none. Or else it moves an item, or renames a key. */
export type Edit = { path: Path; value?: unknown; moveTo?: number; renameTo?: string };

type Emptied = Surroundings & { path: Path };

/** A file, and the keys that a form has taken out of it. It is plain JSON, so that a draft can keep it. */
export type EditedSource = { source: string; emptied?: Emptied[] };

/** A file's content, or nothing while it is not YAML. */
export function readDocument(source: string): Record<string, unknown> | undefined {
  try {
    const { content } = splitOrder(documentOf(parseYaml(normalizeSource(source))));
    return withOrder(content, writtenOrder(content));
  } catch (error) {
    if (!(error instanceof SourceError)) throw error;
  }
}

/** Writes out the aliases that an edit would pass through or break, so that it changes one place only. */
function unshare(file: Document, path: Path) {
  const onPath = new Set<unknown>(path.map((_, depth) => nodeAt(file, path.slice(0, depth + 1)).node));
  const target = nodeAt(file, path);
  if (target.isExact && target.node) visit(target.node, { Node: (_, node) => void onPath.add(node) });
  visit(file, {
    Alias(_, alias) {
      const source = alias.resolve(file);
      if (source && (onPath.has(alias) || onPath.has(source)))
        return Object.assign(source.clone() as Node, { anchor: undefined, comment: alias.comment });
    },
  });
}

/** Quotes that a half-typed value needed, such as the "1" of 15s, are not the author's choice. */
const hasChosenQuotes = ({ type, value }: Scalar) =>
  type === 'QUOTE_SINGLE' || (type === 'QUOTE_DOUBLE' && !stringify(value).startsWith('"'));

function nodeFor(file: Document, value: unknown, old: unknown): Node {
  const node: Node = file.createNode(value, { aliasDuplicateObjects: false });
  if (isSeq(node)) node.flow = node.items.every(isScalar);
  if (isScalar(node) && isScalar(old) && typeof value === 'string' && hasChosenQuotes(old) && !value.includes('\n'))
    node.type = old.type;
  inheritComments(node, old);
  return node;
}

const isSamePath = (a: Path, b: Path) => a.length === b.length && a.every((step, depth) => step === b[depth]);

function applyToMap(file: Document, map: YAMLMap, { path, value, moveTo, renameTo }: Edit, emptied: Emptied[]) {
  const name = path.at(-1);
  const index = map.items.findIndex(({ key }) => isScalar(key) && yamlKeyOf(key) === name);
  const pair = map.items[index];
  if (pair && moveTo !== undefined) map.items.splice(moveTo, 0, ...map.items.splice(index, 1));
  else if (pair && renameTo) pair.key = nodeFor(file, renameTo, pair.key);
  else if (pair && value !== undefined) pair.value = nodeFor(file, value, pair.value);
  else if (pair) {
    map.items.splice(index, 1);
    emptied.push({ path, ...surroundingsOf(pair, map.items.slice(index)) });
  } else if (value !== undefined) {
    if (!map.items.length) map.flow = false;
    const added = Object.assign(file.createPair(name, null), { value: nodeFor(file, value, undefined) });
    const at = emptied.findLastIndex((entry) => isSamePath(entry.path, path));
    if (at < 0) map.items.push(added);
    else reinsertPair(map.items, added, emptied.splice(at, 1)[0] as Emptied);
  }
}

function apply(file: Document, edit: Edit, emptied: Emptied[]) {
  if (!isMap(file.contents)) file.contents = file.createNode({});
  const { path, value, moveTo } = edit;
  const [step, above] = [path.at(-1) as string | number, path.slice(0, -1)];
  const { node: parent, isExact } = nodeAt(file, above);
  if (!isExact || isAlias(parent) || !isCollection(parent)) {
    if (value !== undefined)
      apply(file, { path: above, value: typeof step === 'number' ? [value] : { [step]: value } }, emptied);
    return;
  }
  if (isMap(parent)) return applyToMap(file, parent, edit, emptied);
  const [items, index] = [parent.items, Number(step)];
  if (moveTo !== undefined) items.splice(moveTo, 0, ...items.splice(index, 1));
  else if (value === undefined) items.splice(index, 1);
  else {
    if (!items.length && typeof value === 'object') parent.flow = false;
    items[index] = nodeFor(file, value, items[index]);
  }
}

const LAYOUTS = [2, 4].flatMap((indent) => [true, false].map((indentSeq) => ({ indent, indentSeq, lineWidth: 0 })));
const withoutSpacing = (line: string) => line.replace(/(?<=\S) +/g, '');

/** The library writes its own spacing. Every line that differs in nothing else gets the author's back. */
function write(file: Document, original: string): string {
  const lines = new Map(original.split('\n').map((line) => [withoutSpacing(line), line]));
  let best = { text: '', kept: -1 };
  for (const layout of LAYOUTS) {
    const text = file.toString(layout);
    const written = text.split('\n');
    const kept = written.filter((line) => lines.has(withoutSpacing(line))).length;
    if (kept > best.kept) best = { text, kept };
    if (kept >= written.length - 1) break;
  }

  const restore = (applies: (line: string) => boolean) =>
    best.text.replace(/^.+$/gm, (line) => (applies(line) && lines.get(withoutSpacing(line))) || line);
  // Where the edit was itself a change of spacing, only lines with a comment or brackets can be restored.
  const candidates = [restore(() => true), restore((line) => / #|[\]}]$/.test(line))];
  const meaning = (text: string) => canonicalize(readDocument(text));
  return candidates.find((text) => text === best.text || meaning(text) === meaning(best.text)) ?? best.text;
}

/** Keeps each emptied key with its own item or parent, when an edit moves, removes or renames those. */
function follow(emptied: Emptied[], { path, value, moveTo, renameTo }: Edit): Emptied[] {
  const depth = path.length - 1;
  const edited = path[depth];
  function stepAfter(step: string | number) {
    if (step === edited)
      return typeof step === 'string' ? (renameTo ?? step) : (moveTo ?? (value === undefined ? undefined : step));
    if (typeof step !== 'number' || typeof edited !== 'number' || value !== undefined) return step;
    const closed = step > edited ? step - 1 : step;
    return moveTo !== undefined && closed >= moveTo ? closed + 1 : closed;
  }
  return emptied.flatMap((entry) => {
    if (entry.path.length <= path.length || !isSamePath(entry.path.slice(0, depth), path.slice(0, depth))) return entry;
    const step = stepAfter(entry.path[depth] as string | number);
    return step === undefined ? [] : { ...entry, path: entry.path.with(depth, step) };
  });
}

/** `editSource` for a form, where a field that is emptied and filled in again later keeps its place and its comments. */
export function editDraft({ source, emptied = [] }: EditedSource, ...edits: Edit[]): Required<EditedSource> {
  const text = normalizeSource(source);
  const file = parseYaml(text);
  attachComments(file, text);
  let hasAliases = false;
  visit(file, {
    Alias() {
      hasAliases = true;
    },
  });
  let known = emptied;
  for (const edit of edits) {
    if (hasAliases) unshare(file, edit.path);
    known = follow(known, edit);
    apply(file, edit, known);
  }
  return { source: write(file, text), emptied: known };
}

/** Changes a file as a form does: its comments, its layout and every other field stay. */
export const editSource = (source: string, ...edits: Edit[]): string => editDraft({ source }, ...edits).source;
