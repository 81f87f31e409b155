// Fails unless `dependencies` lists exactly the packages that the product imports, since scanners go by that list.
import fs from 'node:fs';
import { isBuiltin } from 'node:module';
import path from 'node:path';
import ts from 'typescript';
import { readJson } from './dependencies.mjs';
import { ROOT } from './root.mjs';

const sources = ['app', 'components', 'lib']
  .flatMap((folder) =>
    fs.readdirSync(path.join(ROOT, folder), { recursive: true }).map((name) => path.join(folder, name)),
  )
  .filter((file) => /\.(tsx?|css)$/.test(file) && !/\.test\.tsx?$/.test(file));

function packagesIn(file) {
  const text = fs.readFileSync(path.join(ROOT, file), 'utf8');
  const specifiers = file.endsWith('.css')
    ? [...text.matchAll(/@import ["'](.+?)["']/g)].map(([, specifier]) => specifier)
    : ts.preProcessFile(text).importedFiles.map(({ fileName }) => fileName);
  return specifiers
    .filter((specifier) => !/^(\.|@\/)/.test(specifier) && !isBuiltin(specifier))
    .map((specifier) => specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/'));
}

const importers = new Map([
  // A fresh clone has not generated it yet.
  ['@prisma/client', 'The generated database client'],
  ...sources.flatMap((file) => packagesIn(file).map((name) => [name, file])),
]);
const listed = Object.keys(readJson(ROOT, 'package.json').dependencies);

const problems = [
  ...[...importers]
    .filter(([name]) => !listed.includes(name))
    .map(([name, file]) => `${file} imports ${name}. Run: npm install --save-prod ${name}`),
  ...listed
    .filter((name) => !importers.has(name))
    .map((name) => `Nothing that ships imports ${name}. Remove it, or make it a dev dependency.`),
];
for (const problem of problems) console.error(problem);
process.exitCode = problems.length ? 1 : 0;
