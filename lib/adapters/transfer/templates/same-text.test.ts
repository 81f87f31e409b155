import { ChatPromptTemplate, PromptTemplate } from '@langchain/core/prompts';
import { TextPromptClient } from '@langfuse/client';
import { Dotprompt } from 'dotprompt';
import fc from 'fast-check';
import nunjucks from 'nunjucks';
import { expect, test } from 'vitest';
import { read } from '../../../../test/support/formats';

const SETTINGS = { seed: 8, numRuns: Number(process.env.RUNS ?? 120) };
const pick = fc.constantFrom;
const joined = (part, maxLength = 4) => fc.array(part, { maxLength }).map((parts) => parts.join(''));
const written = (write, ...parts) => fc.tuple(...parts).map((values) => write(...values));

const words = pick('', ' ', '在吗', 'a "b"', '{{ x }}', '{% if %}', '<&>', 'user:\nhi', '$&', '0');
const scalar = fc.oneof(words, pick(0, 1, 2.5, true, false));
const person = fc.record({ name: words, size: scalar }, { requiredKeys: [], noNullPrototype: true });
const values = fc.record(
  {
    a: scalar,
    城市: words,
    size: words,
    list: fc.array(words, { maxLength: 3 }),
    people: fc.array(person, { maxLength: 2 }),
    one: person,
    name: words,
  },
  { requiredKeys: [], noNullPrototype: true },
);
const prose = pick(
  'Hi',
  ' ',
  '\n',
  '\n\n',
  '  ',
  '\t',
  '你好。',
  '{ "k": 1 }',
  ' } ',
  '# x: y',
  '---\n',
  "it's",
  '"',
  '\\n',
  '%',
);
const name = pick('a', '城市', 'size', 'name', 'one.name', 'missing');
const condition = pick('a', '城市', 'size', 'list', 'people', 'one', 'missing');

test('Dotprompt: the same messages as its own library', async () => {
  const { body } = fc.letrec((tie) => ({
    body: joined(fc.oneof({ maxDepth: 3 }, tie('leaf'), tie('leaf'), tie('block'))),
    leaf: fc.oneof(
      prose,
      written(
        (x, [open, close]) => `|${open}@root.${x}${close}`,
        name,
        pick(['{{', '}}'], ['{{{', '}}}'], ['{{~', '~}}']),
      ),
      pick(
        '\\{{kept}}',
        '{% text %}',
        '{{! note }}',
        '{{!-- {{x}} --}}',
        '\n  {{> line}}\n',
        '{{> line}}',
        '{{> card name=@root.a}}',
      ),
    ),
    block: fc.oneof(
      written(
        (word, x, yes, no) => `{{#${word} @root.${x}}}${yes}{{else}}${no}{{/${word}}}`,
        pick('if', 'unless'),
        condition,
        tie('body'),
        tie('body'),
      ),
      written(
        (x, y, yes) => `\n{{#if @root.${x}}}\n${yes}\n{{else if @root.${y}}}\nb\n{{else}}\nc\n{{/if}}\n`,
        condition,
        condition,
        tie('body'),
      ),
      written(
        (x, yes) => `{{#ifEquals @root.a ${x}}}${yes}{{/ifEquals}}`,
        pick('1', '"0"', 'true', '"在吗"'),
        tie('body'),
      ),
      written(
        (inner) => `{{#each @root.list}}{{@index}}:{{this}}${inner}{{#unless @last}},{{/unless}}{{else}}none{{/each}}`,
        tie('body'),
      ),
      pick(
        '{{#each @root.people as |p i|}}{{i}}|{{name}}|{{size}}{{#each @root.list}}|{{i}}|{{p.name}}|{{../name}}{{/each}}{{/each}}',
        '{{#with @root.one}}|{{name}}|{{json this indent=2}}{{else}}nobody{{/with}}',
        '{{#each @root.one}}{{@key}}={{this}};{{/each}}',
      ),
    ),
  }));
  const partials = { line: 'Dear {{@root.name}},\nbye\n', card: '[{{name}}]' };
  const theirs = new Dotprompt({ partials });
  const message = written((role, text) => `{{role "${role}"}}.${text}`, pick('system', 'user', 'model'), body);
  const property = fc.asyncProperty(body, joined(message, 2), values, async (first, others, input) => {
    const source = `---\nname: x\n---\n.${first}${others}`;
    const { messages } = await theirs.render(source, { input });
    expect(
      read({ 'x.prompt': source, '_line.prompt': partials.line, '_card.prompt': partials.card }).render(input, 'x'),
    ).toEqual(messages.map(({ role, content }) => [role.replace('model', 'assistant'), content[0].text]));
  });
  await fc.assert(property, SETTINGS);
});

test('LangChain f-strings: the same messages as its own library', async () => {
  const text = joined(pick('Hi ', '\n', '{{', '}}', '%', '{a}', '{城市}', '{order no}', '{size}', '"', ' '), 8);
  const input = fc.record({ a: scalar, 城市: words, 'order no': words, size: words });
  const property = fc.asyncProperty(text, text, input, async (system, human, given) => {
    const theirs = ChatPromptTemplate.fromMessages([
      ['system', `.${system}`],
      ['human', `${human}.`],
    ]);
    const [first, second] = await theirs.formatMessages(given);
    expect(read({ 'x.json': JSON.stringify(theirs) }).render(given)).toEqual([
      ['system', first.content],
      ['user', second.content],
    ]);
  });
  await fc.assert(property, SETTINGS);
});

test("Mustache: the same text as LangChain's and Langfuse's libraries", async () => {
  const { body } = fc.letrec((tie) => ({
    body: joined(fc.oneof({ maxDepth: 3 }, tie('leaf'), tie('leaf'), tie('section'))),
    leaf: fc.oneof(
      prose,
      written((x, form) => form.replace('x', x), name, pick('{{x}}', '{{ x }}', '{{{x}}}', '{{&x}}', '{{! x }}')),
    ),
    section: fc.oneof(
      written(
        (mark, x, gap, inner) => `{{${mark}${x}}}${gap}${inner}{{/${x}}}${gap}`,
        pick('#', '^'),
        condition,
        pick('', '\n'),
        tie('body'),
      ),
      pick('{{#list}}<{{.}}>{{/list}}'),
    ),
  }));
  const property = fc.asyncProperty(body, values, async (text, input) => {
    const template = `.${text}`;
    const langchain = PromptTemplate.fromTemplate(template, { templateFormat: 'mustache' });
    expect(read({ 'x.json': JSON.stringify(langchain) }).render(input)).toEqual([
      ['user', await langchain.format(input)],
    ]);
    const version = { name: 'x', version: 1, type: 'text', prompt: template, config: {}, labels: [], tags: [] };
    expect(read({ 'x.json': [version] }).render(input)).toEqual([
      ['system', new TextPromptClient(version).compile(input)],
    ]);
  });
  await fc.assert(property, SETTINGS);
});

test('Nunjucks: the same text as its own library', () => {
  const { holds, body } = fc.letrec((tie) => ({
    holds: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(
        condition,
        pick('a === 1', 'name !== "在吗"', 'a is defined', 'name in ["在吗", ""]', '(list or "") | length > 1'),
      ),
      written((x) => `not (${x})`, tie('holds')),
      written((x, joiner, y) => `(${x} ${joiner} ${y})`, tie('holds'), pick('and', 'or'), tie('holds')),
    ),
    body: joined(fc.oneof({ maxDepth: 3 }, tie('leaf'), tie('leaf'), tie('block'))),
    leaf: fc.oneof(
      prose,
      written(
        (x, form) => form.replace('X', x),
        name,
        pick('{{ X }}', '{{- X -}}', '{{ X | default("-}}") }}', '{{ X or name or "?" }}', '{% set n = X %}{{ n }}'),
      ),
      pick(
        '{{ (name or "") | upper | trim }}',
        '{% raw %}{{ kept }}{% endraw %}',
        '{# note #}',
        '{{ (list or "") | length + 1 }}',
      ),
      written((x) => `{{ "y" if ${x} else name }}`, tie('holds')),
    ),
    block: fc.oneof(
      written(
        (x, y, yes, no) => `{% if ${x} %}${yes}{% elif ${y} -%}${no}{% else %}c{% endif %}`,
        tie('holds'),
        tie('holds'),
        tie('body'),
        tie('body'),
      ),
      written(
        (inner) => `{% for input in people %}{{ loop.index }}{{ input.size }}${inner}{% else %}none{% endfor %}`,
        tie('body'),
      ),
      pick(
        '{% for k, v in one %}{{ k }}={{ v }}{% endfor %}',
        '{% for i in range(2) %}{{ i * 2 }}{% endfor %}',
        '{% if list %}{{ list | join("、") }}{% endif %}',
      ),
    ),
  }));
  const theirs = new nunjucks.Environment([], { autoescape: false });
  const property = fc.property(body, holds, values, (text, last, input) => {
    const template = `Say ${text}{% if ${last} %}!{% endif %}`;
    expect(read({ 'promptfooconfig.json': { prompts: [template] } }).render(input)).toEqual([
      ['user', theirs.renderString(template, input)],
    ]);
  });
  fc.assert(property, SETTINGS);
});

test('a spreadsheet: any text stays text', () => {
  const text = joined(
    pick('{', '}', '%', '{{', '{% endraw %}', '{% raw %}', ' ', '\n', '\t', '#', '-', ': ', '"', '\u2028', 'é'),
    10,
  );
  const property = fc.property(text, text, (before, after) => {
    const prompt = `${before}x${after}`;
    expect(read({ 'x.json': [{ act: 'x', prompt }] }).render()).toEqual([['system', prompt]]);
  });
  fc.assert(property, { ...SETTINGS, numRuns: 3 * SETTINGS.numRuns });
});
