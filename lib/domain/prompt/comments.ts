import { type Document, isCollection, isMap, isNode, isScalar, isSeq, type Node, type Pair, visit } from 'yaml';

const joined = (...comments: (string | null | undefined)[]) => comments.filter(Boolean).join('\n') || undefined;

/**
 * The library gives the comments beside a key and above a first item to the whole collection. Here each goes to the key
 * or the item that it is about, so that it moves with it.
 */
export function attachComments(file: Document, text: string) {
  visit(file, {
    Pair(_, { key, value }) {
      if (!isScalar(key) || !isCollection(value) || !value.commentBefore) return;
      const lines = value.commentBefore.split('\n');
      if (/^: +#/.test(text.slice(key.range?.[1], value.range?.[0]))) key.comment = lines.shift();
      value.commentBefore = joined(lines.join('\n'));
      const first = isSeq(value) ? value.items[0] : value.items[0]?.key;
      if (value.flow || !isNode(first)) return;
      first.commentBefore = joined(value.commentBefore, first.commentBefore);
      value.commentBefore = undefined;
    },
  });
}

type Notes = Pick<Node, 'comment' | 'commentBefore' | 'spaceBefore'>;

/** What stood around a key: its comments, and the keys that followed it. */
export type Surroundings = { key: Notes; value: Notes; next: string[] };

function notesOf(node: unknown): Notes {
  if (!isNode(node)) return {};
  const { comment, commentBefore, spaceBefore } = node;
  return { comment, commentBefore, spaceBefore };
}

export const surroundingsOf = ({ key, value }: Pair, following: Pair[]): Surroundings => ({
  key: notesOf(key),
  value: notesOf(value),
  next: following.map((pair) => String(pair.key)),
});

/** Puts a key that comes back where it was, with its comments. */
export function reinsertPair(pairs: Pair[], pair: Pair, { key, value, next }: Surroundings) {
  Object.assign(pair.key as Node, key);
  Object.assign(pair.value as Node, value);
  const at = pairs.findIndex((other) => next.includes(String(other.key)));
  pairs.splice(at < 0 ? pairs.length : at, 0, pair);
}

/** A value that replaces another takes over its comments, and those of the keys and items that both have. */
export function inheritComments(node: unknown, old: unknown) {
  if (!isNode(node) || !isNode(old)) return;
  Object.assign(node, notesOf(old));
  if (isMap(node) && isMap(old)) {
    for (const { key, value } of node.items) {
      const twin = old.items.find((pair) => String(pair.key) === String(key));
      inheritComments(key, twin?.key);
      inheritComments(value, twin?.value);
    }
  } else if (isSeq(node) && isSeq(old)) {
    if (!old.flow && node.items.length) node.flow = false;
    const twins = new Map(old.items.map((item) => [String(item), item]));
    for (const item of node.items) inheritComments(item, twins.get(String(item)));
  }
}
