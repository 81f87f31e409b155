import { stringify } from 'yaml';
import { loadCompiler, medianMs } from '../compile.mjs';
import { guardedPrompt } from './workload.mjs';

/** Each differs in its template, schema and rules, so that nothing is served from a cache. */
const promptNumber = (n) =>
  guardedPrompt(`shop-${n}`, {
    messages: [
      {
        role: 'system',
        content: `You answer for {{ input.shop }}, branch ${n}.{% if facts.vip %} Be brief.{% endif %}`,
      },
    ],
    examples: { corpus: 'examples', top: 4 },
    input_schema: { type: 'object', properties: { shop: { type: 'string', maxLength: 50 + n } } },
    routing_rules: [{ condition: `input.shop == 'outlet-${n}'`, target: 'outlet' }],
    actions: [
      {
        name: 'send_quote',
        description: 'Send our price list.',
        when: [`facts.quotes > ${n}`],
        once_per: 'conversation',
      },
    ],
  });

/** The median time, in milliseconds, from YAML to a prompt that is ready to serve. */
export async function timeCompiling() {
  const { compilePrompt } = await loadCompiler();
  let n = 0;
  const median = (change) =>
    medianMs(
      Array.from({ length: 200 }, () => stringify({ ...promptNumber(n++), ...change })),
      compilePrompt,
    );
  return {
    usual: median({ safety_constraints: [{ type: 'prohibited_words', words: ['包治百病'] }] }),
    withWords: median({}),
  };
}
