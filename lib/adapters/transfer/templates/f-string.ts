import { positionOf } from '@/lib/domain/prompt/yaml-file';
import type { SourceText } from '../reading/data-node';
import { malformed, unsupported, type Writer } from './writer';

const TOKENS = /\{\{|\}\}|\{([^{}]*)\}|[{}]|[^{}]+/g;

/** Python's format strings, of which LangChain uses plain names. */
export function writeFString(writer: Writer, { text, placeOf }: SourceText) {
  for (const { 0: token, 1: name, index } of text.matchAll(TOKENS)) {
    const place = () => placeOf(positionOf(text, index).line);
    if (token === '{' || token === '}') {
      const fault = {
        en: `this "${token}" has no partner. A brace that is meant as text is written twice.`,
        zh: `这个“${token}”没有配对。作为文字的花括号要写两次。`,
      };
      throw malformed('f-string', fault, place());
    }
    if (name === undefined) writer.text(token === '{{' || token === '}}' ? token.slice(1) : token);
    else if (/^$|[:![\n]/.test(name)) throw unsupported(token.slice(0, 60).toWellFormed(), place());
    else writer.output(writer.member(writer.input, name));
  }
}
