import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SNIPPETS } from './snippets';

const awkward = fc.string({ unit: fc.constantFrom(...`'"\\$\`!;&|()*# \n售后/%😊a`), minLength: 1 });

test.skipIf(process.platform === 'win32')('a shell hands curl exactly the prompt and the question', () => {
  const check = fc.property(awkward, awkward, (prompt, question) => {
    const snippet = SNIPPETS.curl({ baseUrl: 'http://127.0.0.1/v1', key: 'key', prompt, question });
    const body = execFileSync('sh', ['-c', `curl() { printf %s "$7"; }\n${snippet}`], { encoding: 'utf8' });
    expect(JSON.parse(body)).toMatchObject({ model: prompt, messages: [{ content: question }] });
  });
  fc.assert(check, { seed: 1, numRuns: 40 });
});
