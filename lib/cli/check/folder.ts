import fs from 'node:fs';
import path from 'node:path';
import type { FolderOptions } from '../command';
import { emptyProjectError, filesInLayout, findRoot, pickFiles, rootAbove, scan } from '../sync/folder';
import { withProgress } from '../terminal';
import type { CorpusSource } from './corpora';
import { checkPrompts, compileFile } from './prompts';
import { checkRatio } from './ratios';

const isFile = (name: string) => fs.statSync(name, { throwIfNoEntry: false })?.isFile();

/** Checks the files that are named, and the corpora that they reach. A file from outside the project may be named too. */
export async function checkFolder(options: FolderOptions, names: string[]) {
  // A file in no project is checked against the current one.
  const root = findRoot(
    options,
    names.filter((name) => !isFile(name) || rootAbove(path.resolve(name))),
  );
  const files = names.length && names.every(isFile) ? filesInLayout(root) : scan(root);
  const isOutside = (name: string) => isFile(name) && !files.some(({ file }) => file === path.resolve(name));
  const [outside, others] = [names.filter(isOutside), names.filter((name) => !isOutside(name))];
  const chosen = outside.length && !others.length ? [] : pickFiles(root, files, others);
  if (!chosen.length && !outside.length) throw emptyProjectError(root);

  const isPrompt = (name: string) => /\.ya?ml$/i.test(name);
  const loose = outside.filter(isPrompt).map((file) => compileFile(file));
  const compiled = files.filter(({ noun }) => noun === 'prompt').map(({ file, id }) => compileFile(file, id));
  const prompts = new Map([...compiled, ...loose].map((prompt) => [prompt.id, prompt]));
  const corpora = new Map(files.flatMap((file) => (file.noun === 'corpus' ? [[file.id, file] as const] : [])));
  const ratios = files.filter(({ noun }) => noun === 'ratio');
  const chosenFiles = new Set(chosen.map(({ file }) => file));
  const chosenPrompts = [...compiled.filter(({ file }) => chosenFiles.has(file)), ...loose];
  const { diagnostics, reached } = await checkPrompts(
    chosenPrompts,
    prompts,
    corpora,
    ratios.map(({ id }) => id),
  );
  const chosenRatios = ratios.filter(({ file }) => chosenFiles.has(file));
  diagnostics.push(...chosenRatios.flatMap((ratio) => checkRatio(ratio, [...prompts.keys()])));

  const sources: CorpusSource[] = [
    ...[...corpora.values()].filter(({ id, file }) => chosenFiles.has(file) || reached.has(id)),
    ...outside.filter((name) => !isPrompt(name)).map((file) => ({ id: '', file, kind: 'examples' as const })),
  ];
  const users = [...prompts.values()].flatMap(({ version }) => version?.prompt ?? []);
  let rows = 0;
  await withProgress({ en: 'Checking', zh: '正在检查' }, async (report) => {
    for (const [done, source] of sources.entries()) {
      report(done, sources.length);
      const checked = await (await import('./corpora')).checkCorpus(source, users, corpora);
      rows += checked.rows;
      diagnostics.push(...checked.diagnostics);
    }
  });
  return { prompts: chosenPrompts.length, corpora: sources.length, rows, ratios: chosenRatios.length, diagnostics };
}
