import Handlebars from 'handlebars';
import type { SourceText } from '../reading/data-node';
import { checkSize, malformed } from './writer';

/** Only for the message: the parser has said that a block is open, but not which. */
function openBlock(text: string) {
  const open: RegExpExecArray[] = [];
  for (const tag of text.matchAll(/\{\{~?(?:!--[\s\S]*?--\}\}|([#/])\s*([^\s}~]+))/g))
    if (tag[1] === '#') open.push(tag);
    else if (tag[1]) open.pop();
  const last = open.at(-1);
  return last && { name: last[2], line: text.slice(0, last.index).split('\n').length };
}

export function parseHandlebars(source: SourceText): hbs.AST.Program {
  checkSize(source);
  try {
    return Handlebars.parse(source.text);
  } catch (error) {
    const { message, lineNumber } = error as Error & { lineNumber?: number };
    const block = message.endsWith("got 'EOF'") && openBlock(source.text);
    const line = block ? block.line : (lineNumber ?? Number(/on line (\d+)/.exec(message)?.[1] ?? 1));
    const excerpt = source.text.split('\n')[line - 1]?.trim().slice(0, 80).toWellFormed();
    const fault = block
      ? {
          en: `{{#${block.name}}} has no {{/${block.name}}}.`,
          zh: `{{#${block.name}}} 缺少对应的 {{/${block.name}}}。`,
        }
      : /\{\{[^}]*\s([<>]=?|[=!]==?|&&|\|\|)\s/.test(excerpt ?? '')
        ? { en: `it has no operators, as in ${excerpt}`, zh: `不支持运算符，例如 ${excerpt}` }
        : lineNumber
          ? { en: `this block is closed by another's tag: ${excerpt}`, zh: `结束标签与这个开始标签不匹配：${excerpt}` }
          : { en: `it cannot be read near ${excerpt}`, zh: `无法解析 ${excerpt}` };
    throw malformed('Handlebars', fault, source.placeOf(line));
  }
}
