import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { itemAt, type ProjectItem } from '@/lib/domain/project-files/layout';
import type { FolderOptions } from '../command';
import { usageError } from '../failure';
import { isWithin, relPath } from '../files';

export const LOCK_FILE = 'reins.lock';
export const FOLDERS = ['prompts', 'corpora', 'ratios'];

/** Plugins are left out: only an admin, in person, may install one. */
export type Synced = Exclude<ProjectItem, { noun: 'plugin' }>;
export type LocalFile = Synced & { file: string; extension: string; digest: string };

export const lockKeyOf = ({ noun, id }: Pick<Synced, 'noun' | 'id'>) => `${noun} ${id}`;

/** The same whichever line endings git checks out. */
export const digestOf = (bytes: Buffer): string =>
  hash(
    'sha256',
    bytes.includes('\r\n') ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes,
  ).slice(0, 16);

export function rootAbove(start: string): string | undefined {
  for (let folder = start; ; folder = path.dirname(folder)) {
    const parts = FOLDERS.map((name) => path.join(folder, name)).filter(fs.existsSync);
    if (fs.existsSync(path.join(folder, LOCK_FILE)) || parts.some((part) => folder === start || isWithin(part, start)))
      return folder;
    if (folder === path.dirname(folder)) return;
  }
}

/** The project that holds the first file or folder named, or the current one. Outside any, that folder itself. */
export function findRoot({ dir }: FolderOptions, [first]: string[] = []): string {
  if (dir) return path.resolve(dir);
  const current = rootAbove(process.cwd());
  const stats = first ? fs.statSync(first, { throwIfNoEntry: false }) : undefined;
  if (!first || !stats) return current ?? process.cwd();
  const place = path.resolve(first);
  if (current && isWithin(current, place)) return rootAbove(place) ?? current;
  return rootAbove(place) ?? (stats.isFile() ? path.dirname(place) : place);
}

const ID_LINE = /^id:[ \t]+(['"]?)(.+?)\1(?:[ \t]+#.*)?[ \t]*$/m;

export const yamlFilesIn = (root: string) =>
  (fs.existsSync(root) ? fs.readdirSync(root, { withFileTypes: true }) : [])
    .filter((entry) => entry.isFile() && /^[^.].*\.ya?ml$/i.test(entry.name))
    .map(({ name }) => path.join(root, name));

/** A prompt file that lies directly in the folder, under any name. YAML is slow to load, and the server checks the id. */
function loosePrompt(file: string): LocalFile[] {
  const bytes = fs.readFileSync(file);
  const text = new TextDecoder().decode(bytes);
  const id = /^(?:model|messages):/m.test(text) ? ID_LINE.exec(text)?.[2] : undefined;
  return id ? [{ noun: 'prompt', id, file, extension: 'yaml', digest: digestOf(bytes) }] : [];
}

export const looseIn = (root: string) => yamlFilesIn(root).flatMap(loosePrompt);

function requireUniqueIds(files: LocalFile[]): LocalFile[] {
  const found = new Map<string, string>();
  for (const local of files) {
    const twin = found.get(lockKeyOf(local));
    if (twin)
      throw usageError(
        {
          en: `${relPath(twin)} and ${relPath(local.file)} are both "${local.id}".`,
          zh: `${relPath(twin)} 和 ${relPath(local.file)} 都对应“${local.id}”。`,
        },
        { en: 'Rename or remove one of them.', zh: '请重命名或删除其中一个。' },
      );
    found.set(lockKeyOf(local), local.file);
  }
  return files;
}

/** The files under prompts/, corpora/ and ratios/. */
export function filesInLayout(root: string): LocalFile[] {
  const found: LocalFile[] = [];
  for (const folder of FOLDERS.filter((name) => fs.existsSync(path.join(root, name)))) {
    for (const name of fs.readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).sort()) {
      const file = path.join(root, folder, name);
      const item = itemAt([folder, ...name.split(path.sep)].join('/'));
      if (item && item.noun !== 'plugin' && fs.statSync(file).isFile())
        found.push({ ...item, file, digest: digestOf(fs.readFileSync(file)) });
    }
  }
  return requireUniqueIds(found);
}

/** With the loose prompt files that `names` names, or else all whose id is not under prompts/. */
export function scan(root: string, names: string[] = []): LocalFile[] {
  const [laidOut, loose] = [filesInLayout(root), looseIn(root)];
  const taken = new Set(laidOut.map(lockKeyOf));
  const named = loose.filter(({ file }) => names.some((name) => path.resolve(name) === file));
  const isOnlyNamed = named.length > 0 && named.length === names.length;
  return requireUniqueIds([...laidOut, ...(isOnlyNamed ? named : loose.filter((each) => !taken.has(lockKeyOf(each))))]);
}

export const emptyProjectError = (root: string) =>
  usageError(
    { en: `${root} holds no prompts or corpora.`, zh: `${root} 中没有提示词或语料。` },
    {
      en: 'They go in prompts/ and corpora/examples/, knowledge/ or cases/. "reins init" or "reins pull" makes those.',
      zh: '请放在 prompts/ 以及 corpora/examples/、knowledge/、cases/ 下。可用“reins init”或“reins pull”创建。',
    },
  );

/** Those that the arguments name, by file, folder or id. Without arguments, all. */
export function pickFiles<Each extends { id: string; file: string }>(
  root: string,
  all: Each[],
  names: string[],
): Each[] {
  const chosen = names.flatMap((name) => {
    const places = [path.resolve(name), path.resolve(root, name)];
    const matches = all.filter(({ id, file }) => id === name || places.some((place) => isWithin(place, file)));
    if (matches.length || places.includes(root)) return matches;
    throw usageError(
      {
        en: `"${name}" is no prompt, corpus or ratio of the project in ${root}.`,
        zh: `“${name}”不是 ${root} 这个项目中的提示词、语料或比率。`,
      },
      {
        en: 'Name an id, or a file under prompts/, ratios/ or corpora/<examples|knowledge|cases>/. For any other file, use "reins import"; for another folder, --dir.',
        zh: '请给出 ID，或 prompts/、ratios/、corpora/<examples|knowledge|cases>/ 下的文件。其他文件请使用“reins import”，其他文件夹请使用 --dir。',
      },
    );
  });
  return names.length ? [...new Set(chosen)] : all;
}

export function decodeUtf8(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  throw usageError({ en: 'The file is not UTF-8. Save it as UTF-8.', zh: '文件不是 UTF-8 编码，请另存为 UTF-8。' });
}
