import nunjucks from 'nunjucks';
import type { SourceText } from '../reading/data-node';
import { checkSize, malformed } from './writer';

/** A node of Nunjucks's parser, which reads Jinja2 too. Which fields it has depends on `typename`. */
export type JinjaNode = {
  typename: string;
  lineno: number;
  value: unknown;
  children: JinjaNode[];
  targets: JinjaNode[];
  ops: (JinjaNode & { type: string })[];
  else_?: JinjaNode | null;
  findAll(type: unknown): JinjaNode[];
} & { [field in Child]: JinjaNode };
type Child = 'target' | 'val' | 'cond' | 'body' | 'arr' | 'name' | 'args' | 'left' | 'right' | 'expr';

const { parser, nodes } = nunjucks as typeof nunjucks & {
  parser: { parse(text: string): JinjaNode };
  nodes: Record<string, unknown>;
};

export const findJinjaNodes = (node: JinjaNode, typename: string) => node.findAll(nodes[typename]);

export function parseJinja(source: SourceText, language: string): JinjaNode {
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
