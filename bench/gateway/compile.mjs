import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { stringify } from 'yaml';
import { ROOT } from '../../scripts/build.mjs';
import { percentile } from './load.mjs';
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
  const outfile = path.join(ROOT, 'node_modules/.cache', `compile-${process.pid}.mjs`);
  await build({
    absWorkingDir: ROOT,
    entryPoints: ['lib/domain/prompt/compile.ts'],
    outfile,
    bundle: true,
    packages: 'external',
    format: 'esm',
    platform: 'node',
  });
  const { compilePrompt } = await import(pathToFileURL(outfile));
  fs.rmSync(outfile);
  const median = (change) => {
    const sources = Array.from({ length: 200 }, (_, n) => stringify({ ...promptNumber(n), ...change }));
    const times = sources.map((source) => {
      const start = performance.now();
      compilePrompt(source);
      return performance.now() - start;
    });
    return percentile(times, 0.5);
  };
  return {
    withWords: median({}),
    usual: median({ safety_constraints: [{ type: 'prohibited_words', words: ['包治百病'] }] }),
  };
}
