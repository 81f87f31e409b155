// How long a prompt takes to compile, from its text, and a compiled one to render.
import { stringify } from 'yaml';
import { EXAMPLE_PROMPT } from '../test/support/example-prompt.mjs';
import { median } from './support/median.mjs';
import { importSource } from './support/source.mjs';

export const loadCompiler = () => importSource('lib/domain/prompt/compile.ts');

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const word = (index) =>
  String.fromCodePoint(...times(3, (place) => 0x4e00 + ((index * 7919 + place * 104_729) % 20_000)));
const withText = (lines, more) => (run) =>
  stringify({
    id: 'support',
    model: { use: 'main/model' },
    messages: [
      {
        role: 'system',
        content: times(
          lines,
          (line) => `${line}. ${times(12, (at) => word(line + at)).join('')}${line % 10 ? '' : ' {{ input.shop }}'}`,
        ).join('\n'),
      },
    ],
    input_schema: { type: 'object', properties: { shop: { type: 'string' }, [`field${run}`]: { type: 'integer' } } },
    ...more,
  });

/** Every run gets a text and a schema of its own, so that no cache can answer. */
const FILES = {
  'every common section': (run) => EXAMPLE_PROMPT.replace('{ shop: {', `{ shop${run}: {`),
  '100 lines, 500 prohibited words': withText(100, {
    safety_constraints: [{ type: 'prohibited_words', words: times(500, word) }],
  }),
  '20 routing rules': withText(20, {
    routing_rules: times(20, (rule) => ({
      condition: `input.shop == 's${rule}' && length > ${rule}`,
      target: `p${rule}`,
    })),
  }),
  '8,000 lines': withText(8000),
};

export function medianMs(inputs, work) {
  const spent = inputs.map((input) => {
    const start = performance.now();
    work(input);
    return performance.now() - start;
  });
  return +median(spent).toFixed(3);
}

export default async function compile() {
  const { compilePrompt } = await loadCompiler();
  const rows = Object.entries(FILES).map(([name, make]) => {
    const sources = times(make(0).length > 100_000 ? 10 : 200, make);
    const compileMs = medianMs(sources, compilePrompt);
    const { content } = compilePrompt(sources[0]).prompt.messages[0];
    const renderMs = medianMs(sources, () => content.render({ input: { shop: '宁波店' } }));
    return [name, { characters: sources[0].length, 'compile, median ms': compileMs, 'render, median ms': renderMs }];
  });
  console.table(Object.fromEntries(rows));
}
