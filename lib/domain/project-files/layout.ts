import type { CorpusKind } from '../corpus/row';
import { fileNamesOf, idOfFileName } from './names';

/** Something that a project keeps as one file. Fragments are prompts. */
export type ProjectItem =
  | { noun: 'prompt'; id: string }
  | { noun: 'plugin'; id: string }
  | { noun: 'ratio'; id: string }
  | { noun: 'corpus'; id: string; kind: CorpusKind };

const CORPUS_FORMATS = ['jsonl', 'csv', 'xlsx', 'tsv', 'json', 'md', 'txt'];

/** The first extension is the one that is written. */
const FOLDERS = [
  { folder: 'prompts/', is: { noun: 'prompt' }, extensions: ['yaml', 'yml'] },
  { folder: 'ratios/', is: { noun: 'ratio' }, extensions: ['yaml', 'yml'] },
  { folder: 'plugins/', is: { noun: 'plugin' }, extensions: ['js', 'mjs'] },
  { folder: 'corpora/examples/', is: { noun: 'corpus', kind: 'examples' }, extensions: CORPUS_FORMATS },
  { folder: 'corpora/knowledge/', is: { noun: 'corpus', kind: 'knowledge' }, extensions: CORPUS_FORMATS },
  { folder: 'corpora/cases/', is: { noun: 'corpus', kind: 'cases' }, extensions: CORPUS_FORMATS },
] as const;

/** Marks a folder as an export, and lists what it holds. A folder made by hand needs none. */
export const MANIFEST = 'reins-export.json';

/**
 * Gives each item its path, such as `prompts/售后/退款.yaml`. Pass all of a project's items at once: ids that differ
 * only in letter case are spelled apart.
 */
export function withPaths<Each extends ProjectItem>(items: Each[]): (Each & { path: string })[] {
  return FOLDERS.flatMap(({ folder, is, extensions }) => {
    const here = items.filter((item: ProjectItem) =>
      'kind' in is ? 'kind' in item && item.kind === is.kind : item.noun === is.noun,
    );
    const names = fileNamesOf(here.map(({ id }) => id));
    return here.map((item, at) => ({ ...item, path: `${folder}${names[at]}.${extensions[0]}` }));
  });
}

/** What the file at this path (relative, with `/`) holds. Nothing for hidden files, Excel's lock files and strangers. */
export function itemAt(path: string): (ProjectItem & { extension: string }) | undefined {
  const dot = path.lastIndexOf('.');
  const extension = path.slice(dot + 1).toLowerCase();
  const place = FOLDERS.find(({ folder }) => path.startsWith(folder));
  if (!place?.extensions.some((known) => known === extension) || /\/(?:\.|~\$)/.test(path)) return undefined;
  return { ...place.is, id: idOfFileName(path.slice(place.folder.length, dot)), extension };
}

/** The same for an upload, anywhere in which a project's folder may lie. */
export function itemWithin(path: string) {
  const start = path.search(/(?<=^|\/)((prompts|corpora|plugins)\/|ratios\/[^/]+$)/);
  return start < 0 ? undefined : itemAt(path.slice(start));
}

/** Paths that systems and tools leave in a folder, which nobody means to upload. A zip also lists its folders. */
export const IGNORED_PATHS =
  /(^|\/)(__MACOSX|node_modules|\.git|\.venv)\/|(^|\/)(\.DS_Store|Thumbs\.db|\.env[^/]*|\._[^/]*|~\$[^/]*)$|\/$/;
