import Mustache from 'mustache';
import { positionOf } from '@/lib/domain/prompt/yaml-file';
import type { SourceText } from '../reading/data-node';
import { type LiquidValue, literal, negate, type Plain, plainValue, predicate } from './value';
import { checkSize, malformed, unsupported, type Writer } from './writer';

type Spans = Mustache.TemplateSpans;
type Hooks = {
  text?(text: string): void;
  /** Whether what stands between braces is meant as text. */
  isText?(name: string, line: number): boolean;
};

const lineAt = ({ text }: SourceText, offset: number) => positionOf(text, offset).line;

function parse(source: SourceText): Spans {
  checkSize(source);
  try {
    // A writer of its own, because the shared one keeps every template.
    return new Mustache.Writer().parse(source.text);
  } catch (error) {
    const [, reason = '', offset] = /^(.*?)(?: at (\d+))?$/s.exec((error as Error).message) ?? [];
    const fault = { en: `${reason}.`, zh: `标签没有成对闭合（${reason}）。` };
    throw malformed('Mustache', fault, source.placeOf(lineAt(source, Number(offset ?? 0))));
  }
}

export function writeMustache(writer: Writer, source: SourceText, hooks: Hooks = {}) {
  const lines = { offset: 0, line: 1 };
  /** Spans come in order, so lines are counted once. */
  function lineOf(offset: number) {
    lines.line += source.text.slice(lines.offset, offset).split('\n').length - 1;
    lines.offset = offset;
    return lines.line;
  }

  /** A name is looked for in the innermost section first, and then in each one around it. */
  function lookUp(name: string, [context = writer.input, ...outer]: Plain[]): LiquidValue {
    if (name === '.') return context;
    const here = name.split('.').reduce((owner, key) => writer.member(owner, key), context);
    if (!outer.length) return here;
    const isSet = writer.compare(here, '!=', literal(null));
    // To Liquid, every text has a size.
    const found = name === 'size' ? writer.join('and', [isSet, predicate(`${context.code}.length == nil`)]) : isSet;
    return { form: 'choice', test: found, yes: here, no: lookUp(name, outer) };
  }

  function section(name: string, body: Spans, contexts: Plain[]) {
    const subject = writer.plain(lookUp(name, contexts));
    const readsContext = body.some(([type]) => ['name', '&', '#', '^'].includes(type));
    writer.when(writer.truth(subject, 'handlebars'), () => {
      // Only the value tells whether this is a list, an object or a flag. The last two count as lists of one.
      const items = writer.filter(subject, 'concat', [literal(null)]);
      writer.loop('item', items, (item) => write(body, readsContext ? [plainValue(item), ...contexts] : contexts));
    });
  }

  function write(spans: Spans, contexts: Plain[]) {
    for (const [type, name, start, end, body] of spans) {
      const line = lineOf(start);
      const text = hooks.text ?? ((value) => writer.text(value, (inner) => source.placeOf(line + inner - 1)));
      if (type === 'text') text(name);
      else if (type === '!') writer.comment(name);
      else if (type === '#') section(name, body as Spans, contexts);
      else if (type === '^')
        writer.when(negate(writer.truth(lookUp(name, contexts), 'handlebars')), () => write(body as Spans, contexts));
      else if (type === '>') throw unsupported(`{{> ${name}}}`, source.placeOf(line));
      else if (type === '=') continue;
      else if (hooks.isText?.(name, line)) text(source.text.slice(start, end));
      else writer.output(lookUp(name, contexts));
    }
  }

  write(parse(source), [writer.input]);
}
