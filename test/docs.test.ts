import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { REFERENCE_PAGES } from '../scripts/reference';

const ROOT = path.resolve(import.meta.dirname, '..');

const FILES = fs
  .readdirSync(path.join(ROOT, 'docs'), { recursive: true, withFileTypes: true })
  .filter((entry) => entry.isFile())
  .map((entry) => path.relative(ROOT, path.join(entry.parentPath, entry.name)));
const PAGES = ['README.md', 'README.zh.md', ...FILES.filter((file) => file.endsWith('.md'))];

const read = (page: string) => fs.readFileSync(path.join(ROOT, page), 'utf8');
const proseOf = (page: string) => read(page).replace(/^ *```.*?^ *```/gms, '');

/** As GitHub names them. */
const anchorsOf = (page: string) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

/** Its relative links and images, in Markdown or HTML. */
const linksOf = (page: string) =>
  [
    ...proseOf(page)
      .replace(/`[^`]*`/g, '')
      .matchAll(/(?:\]\(|\b(?:src|href)=")([^\s)"]+)/g),
  ]
    .map(([, target]) => target)
    .filter((target) => !/^[a-z]+:/.test(target))
    .map((target) => {
      const [file, anchor] = target.split('#').map(decodeURIComponent);
      return { target, anchor, file: file ? path.join(path.dirname(page), file) : page };
    });

// `npm run docs` runs this with --update, which writes the pages.
test.each(Object.entries(REFERENCE_PAGES))('%s is generated from the code', async (page, generate) => {
  await expect(generate(), `${page} is stale. Run "npm run docs".`).toMatchFileSnapshot(path.join(ROOT, page));
});

test.each(PAGES)('the links, anchors and images of %s resolve', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !fs.existsSync(path.join(ROOT, file)) || (anchor && !anchorsOf(file).includes(anchor)),
  );
  expect(broken.map(({ target }) => target)).toEqual([]);
});

test('every page and image is reachable from the README', () => {
  const reached = new Set(['README.md']);
  for (const file of reached) if (PAGES.includes(file)) for (const link of linksOf(file)) reached.add(link.file);
  expect(FILES.filter((file) => !reached.has(file))).toEqual([]);
});

test('the Chinese README has the same commands as the English one, which are the ones that get run', () => {
  const commandsOf = (page: string) => read(page).match(/^```sh\n.*?^```/gms);
  expect(commandsOf('README.md')).not.toBeNull();
  expect(commandsOf('README.zh.md')).toEqual(commandsOf('README.md'));
});
