import canonicalize from 'canonicalize';
import { type Document, isAlias, isCollection, isMap, isNode, isScalar, isSeq, type Node, visit } from 'yaml';
import { SourceError } from './languages/source-error';
import { splitOrder, withOrder, writtenOrder } from './property-order';
import { documentOf, nodeAt, parseYaml, plainText } from './yaml-file';
import { keyOf } from './yaml-value';

export type Path = readonly (string | number)[];

/** Sets the value at a path, or removes it when there is none. Or else it moves an item, or renames a key. */
export type Edit = { path: Path; value?: unknown; moveTo?: number; renameTo?: string };

/** A file's content, or nothing while it is not YAML. */
export function readDocument(source: string): Record<string, unknown> | undefined {
  try {
    const { content } = splitOrder(documentOf(parseYaml(plainText(source))));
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

function nodeFor(file: Document, value: unknown, old: unknown): Node {
  const node: Node = file.createNode(value, { aliasDuplicateObjects: false });
  if (isSeq(node)) node.flow = node.items.every(isScalar);
  if (isScalar(node) && isScalar(old) && typeof value === 'string' && old.type !== 'PLAIN' && !value.includes('\n'))
    node.type = old.type?.startsWith('QUOTE') ? old.type : undefined;
  if (isNode(old))
    Object.assign(node, { comment: old.comment, commentBefore: old.commentBefore, spaceBefore: old.spaceBefore });
  return node;
}

function apply(file: Document, { path, value, moveTo, renameTo }: Edit) {
  if (!isMap(file.contents)) file.contents = file.createNode({});
  const [step, above] = [path.at(-1) as string | number, path.slice(0, -1)];
  const { node: parent, isExact } = nodeAt(file, above);
  if (!isExact || isAlias(parent) || !isCollection(parent)) {
    if (value !== undefined)
      apply(file, { path: above, value: typeof step === 'number' ? [value] : { [step]: value } });
    return;
  }
  const items: unknown[] = parent.items;
  const index = isMap(parent)
    ? parent.items.findIndex(({ key }) => isScalar(key) && keyOf(key) === step)
    : Number(step);
  const pair = isMap(parent) ? parent.items[index] : undefined;
  if (moveTo !== undefined) items.splice(moveTo, 0, ...items.splice(index, 1));
  else if (pair && renameTo) pair.key = nodeFor(file, renameTo, pair.key);
  else if (value === undefined) items.splice(index, index < 0 ? 0 : 1);
  else if (pair) pair.value = nodeFor(file, value, pair.value);
  else {
    if (!items.length && (isMap(parent) || typeof value === 'object')) parent.flow = false;
    if (isMap(parent))
      items.push(Object.assign(file.createPair(step, null), { value: nodeFor(file, value, undefined) }));
    else items[index] = nodeFor(file, value, items[index]);
  }
}

/** The library would move a comment from beside a key to the line below it. */
function keepCommentsBesideKeys(file: Document, text: string) {
  visit(file, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isCollection(value) || !value.commentBefore) return;
      if (!/^: +#/.test(text.slice(key.range?.[1], value.range?.[0]))) return;
      const [beside, ...below] = value.commentBefore.split('\n');
      key.comment = beside;
      value.commentBefore = below.join('\n');
    },
  });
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

/** Changes a file as a form does: its comments, its layout and every other field stay. */
export function editSource(source: string, ...edits: Edit[]): string {
  const text = plainText(source);
  const file = parseYaml(text);
  keepCommentsBesideKeys(file, text);
  let hasAliases = false;
  visit(file, {
    Alias() {
      hasAliases = true;
    },
  });
  for (const edit of edits) {
    if (hasAliases) unshare(file, edit.path);
    apply(file, edit);
  }
  return write(file, text);
}

/**
 * `editSource` for typing. Successive values of one field all apply to the text from before the first, so a field that
 * is emptied and then filled in again keeps its place and its comment.
 */
export function createTypist() {
  let run: { field: string; before: string; after: string } | undefined;
  return (source: string, ...edits: Edit[]): string => {
    const [edit] = edits;
    const isTyping =
      edits.length === 1 && typeof edit?.path.at(-1) === 'string' && typeof edit.value !== 'object' && !edit.renameTo;
    const field = isTyping ? JSON.stringify(edit.path) : '';
    const before = field && run?.field === field && run.after === source ? run.before : source;
    run = { field, before, after: editSource(before, ...edits) };
    return run.after;
  };
}
