import nunjucks from 'nunjucks';
import type { Text } from '../reading/field';
import { checkSize, malformed } from './writer';

/** A node of Nunjucks's parser, which reads Jinja2 too. Which fields it has depends on `typename`. */
export type Node = {
  typename: string;
  lineno: number;
  value: unknown;
  children: Node[];
  targets: Node[];
  ops: (Node & { type: string })[];
  else_?: Node | null;
  findAll(type: unknown): Node[];
} & { [field in Child]: Node };
type Child = 'target' | 'val' | 'cond' | 'body' | 'arr' | 'name' | 'args' | 'left' | 'right' | 'expr';

const { parser, nodes } = nunjucks as typeof nunjucks & {
  parser: { parse(text: string): Node };
  nodes: Record<string, unknown>;
};

export const findAll = (node: Node, typename: string) => node.findAll(nodes[typename]);

export function parseJinja(source: Text, language: string): Node {
  checkSize(source);
  try {
    return parser.parse(source.text);
  } catch (error) {
    if (error instanceof RangeError) throw error;
    const { message, lineno, colno } = error as Error & { lineno?: number; colno?: number };
    const reason = error instanceof TypeError ? 'a tag is not closed' : message.replace(/^parse\w+: /, '');
    const place = source.placeOf(lineno ?? source.text.trimEnd().split('\n').length, colno);
    throw malformed(language, { en: `${reason}.`, zh: `无法解析这里的标签（${reason}）。` }, place);
  }
}
