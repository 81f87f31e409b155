import { Context, Drop, type Emitter, Liquid, Parser, Tag, type TagToken, type TopLevelToken } from 'liquidjs';
import { isObject } from '../../json';
import type { References } from './references';

/** Liquid would run a list's items together and print an object as "[object Object]". */
function show(value: unknown): string {
  const plain = value?.valueOf instanceof Function ? value.valueOf() : value;
  if (plain === undefined || plain === null) return '';
  if (typeof plain !== 'object') return String(plain);
  return Array.isArray(plain) && plain.every((item) => typeof item !== 'object')
    ? plain.join(', ')
    : JSON.stringify(plain);
}

/** With `templates` set, Liquid has no way to the file system. Dates read the same on every replica. */
export const liquid = new Liquid({
  templates: {},
  strictFilters: true,
  ownPropertyOnly: true,
  outputEscape: show,
  timezoneOffset: 0,
  preserveTimezones: true,
  locale: 'en-US',
});

/** Liquid would count an object's keys for a missing `input.size`, which in a shop is the size of a shirt. */
export class ValuesContext extends Context {
  override readProperty(...[values, key]: Parameters<Context['readProperty']>) {
    const isMissing = key === 'size' && isObject(values) && !(values instanceof Drop) && !Object.hasOwn(values, key);
    return isMissing ? undefined : super.readProperty(values, key);
  }
}

/** Parses one template, and keeps its includes. */
export class TemplateParser extends Parser {
  readonly includes: Include[] = [];
}

/** `{% include "id" %}`: the text of another prompt, at the version that the bundle pins. */
export class Include extends Tag {
  readonly id: string;
  linked?: References['fragments'];

  constructor(token: TagToken, rest: TopLevelToken[], engine: Liquid, parser: Parser) {
    super(token, rest, engine);
    const id = token.args.trim().match(/^(["'])(.+)\1$/)?.[2];
    if (!id) throw new Error('include needs a quoted id');
    this.id = id;
    if (parser instanceof TemplateParser) parser.includes.push(this);
  }

  fragments() {
    return this.linked?.get(this.id);
  }

  *render(context: Context, emitter: Emitter): Generator<unknown, void, unknown> {
    const parts = this.fragments();
    if (!parts) throw new Error(`the fragment "${this.id}" is not in this bundle`);
    for (const [index, { nodes }] of parts.entries()) {
      if (index) emitter.write('\n\n');
      yield this.liquid.renderer.renderTemplates(nodes, context, emitter);
    }
  }
}

liquid.registerTag('include', Include);
liquid.registerTag('render', Include);
delete liquid.tags.layout;
delete liquid.tags.block;
