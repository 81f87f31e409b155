import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemAt, withPaths } from './layout';

const pathsOf = (ids) => withPaths(ids.map((id) => ({ noun: 'prompt', id }))).map(({ path }) => path);

test.each([
  [['售后/退款'], ['prompts/售后/退款.yaml']],
  [['Support v1.2'], ['prompts/Support v1.2.yaml']],
  [
    ['../x', 'a%2Fb', '/etc'],
    ['prompts/%2E%2E/x.yaml', 'prompts/a%252Fb.yaml', 'prompts/%2Fetc.yaml'],
  ],
  [
    ['CON', 'end.'],
    ['prompts/%43ON.yaml', 'prompts/end%2E.yaml'],
  ],
  [
    ['Faq', 'faq'],
    ['prompts/%46aq.yaml', 'prompts/faq.yaml'],
  ],
  [
    ['\u00e9', 'e\u0301'],
    ['prompts/\u00e9.yaml', 'prompts/e%CC%81.yaml'],
  ],
])('the paths of %j', (ids, paths) => expect(pathsOf(ids)).toEqual(paths));

test.each([
  ['corpora/cases/售后/退款.XLSX', { noun: 'corpus', kind: 'cases', id: '售后/退款', extension: 'xlsx' }],
  ['prompts/100%.yml', { noun: 'prompt', id: '100%', extension: 'yml' }],
  ['prompts/cafe\u0301.yaml', { noun: 'prompt', id: 'caf\u00e9', extension: 'yaml' }],
  ['corpora/cases/~$open.xlsx', undefined],
  ['prompts/../x.yaml', undefined],
  ['prompts/README.md', undefined],
])('the item at %s', (path, item) => expect(itemAt(path)).toEqual(item));

test('any ids get paths that lead back to them, on a file system that ignores case and Unicode form', () => {
  const pieces = [...'aAßẞσς/./ %+~$\\:\u0301\u00e9\u212b\u200d退😀', 'ss', 'con', '.yaml', '%2F', '长'.repeat(50)];
  const id = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 5 }).map((parts) => parts.join(''));
  const property = fc.property(fc.uniqueArray(id, { maxLength: 30 }), (ids) => {
    const paths = pathsOf(ids);
    expect(paths.map((path) => itemAt(path.normalize('NFD'))?.id)).toEqual(ids);
    const disk = new Map();
    for (const names of paths.map((path) => path.split('/')))
      for (const [at, name] of names.entries()) {
        expect(name).not.toMatch(/^$|^\.|[. ]$|[\\:]|^con(\.|$)/i);
        expect(Buffer.byteLength(name)).toBeLessThan(256);
        const place = names.slice(0, at + 1).join('/');
        const key = place.normalize('NFD').toLowerCase().toUpperCase();
        const entry = `${place} ${at === names.length - 1}`;
        expect(disk.get(key) ?? entry).toBe(entry);
        disk.set(key, entry);
      }
  });
  fc.assert(property, { seed: 8, numRuns: 200 });
});
