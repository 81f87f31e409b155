import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { type Item, itemAt } from '@/lib/domain/project-files/layout';
import type { FolderOptions } from '../command';
import { misuse } from '../failure';
import { shown } from '../files';

export const LOCK_FILE = 'reins.lock';
export const FOLDERS = ['prompts', 'corpora'];

/** Plugins are left out: only an admin, in person, may install one. */
export type Synced = Exclude<Item, { noun: 'plugin' }>;
export type LocalFile = Synced & { file: string; extension: string; digest: string };

export const keyOf = ({ noun, id }: Pick<Synced, 'noun' | 'id'>) => `${noun} ${id}`;

/** The same whichever line endings git checks out. */
export const digestOf = (bytes: Buffer): string =>
  hash(
    'sha256',
    bytes.includes('\r\n') ? Buffer.from(bytes.toString('latin1').replaceAll('\r\n', '\n'), 'latin1') : bytes,
  ).slice(0, 16);

const isWithin = (folder: string, file: string) => file === folder || file.startsWith(folder + path.sep);

function rootAbove(start: string): string | undefined {
  for (let folder = start; ; folder = path.dirname(folder)) {
    const parts = FOLDERS.map((name) => path.join(folder, name)).filter(fs.existsSync);
    if (fs.existsSync(path.join(folder, LOCK_FILE)) || parts.some((part) => folder === start || isWithin(part, start)))
      return folder;
    if (folder === path.dirname(folder)) return;
  }
}

/** The project that holds the first file named, or else the current folder. */
export function findRoot({ dir }: FolderOptions, [first]: string[] = []): string {
  if (dir) return path.resolve(dir);
  return (first && fs.existsSync(first) && rootAbove(path.resolve(first))) || rootAbove(process.cwd()) || process.cwd();
}

export function scan(root: string): LocalFile[] {
  const found = new Map<string, LocalFile>();
  for (const folder of FOLDERS.filter((name) => fs.existsSync(path.join(root, name)))) {
    for (const name of fs.readdirSync(path.join(root, folder), { recursive: true, encoding: 'utf8' }).sort()) {
      const file = path.join(root, folder, name);
      const item = itemAt([folder, ...name.split(path.sep)].join('/'));
      if (!item || item.noun === 'plugin' || !fs.statSync(file).isFile()) continue;
      const twin = found.get(keyOf(item));
      if (twin)
        throw misuse(
          {
            en: `${shown(twin.file)} and ${shown(file)} are both "${item.id}".`,
            zh: `${shown(twin.file)} 和 ${shown(file)} 都对应“${item.id}”。`,
          },
          { en: 'Rename or remove one of them.', zh: '请重命名或删除其中一个。' },
        );
      found.set(keyOf(item), { ...item, file, digest: digestOf(fs.readFileSync(file)) });
    }
  }
  return [...found.values()];
}

export const nothingIn = (root: string) =>
  misuse(
    { en: `${root} holds no prompts or corpora.`, zh: `${root} 中没有提示词或语料。` },
    {
      en: 'They go in prompts/ and corpora/examples/, knowledge/ or cases/. "reins init" or "reins pull" makes those.',
      zh: '请放在 prompts/ 以及 corpora/examples/、knowledge/、cases/ 下。可用“reins init”或“reins pull”创建。',
    },
  );

/** Those that the arguments name, by file, folder or id. Without arguments, all. */
export function select<Each extends { id: string; file: string }>(root: string, all: Each[], names: string[]): Each[] {
  const chosen = names.flatMap((name) => {
    const places = [path.resolve(name), path.resolve(root, name)];
    const matches = all.filter(({ id, file }) => id === name || places.some((place) => isWithin(place, file)));
    if (matches.length || places.includes(root)) return matches;
    throw misuse(
      {
        en: `"${name}" is no prompt or corpus of the project in ${root}.`,
        zh: `“${name}”不是 ${root} 这个项目中的提示词或语料。`,
      },
      {
        en: 'Name an id, or a file under prompts/ or corpora/<examples|knowledge|cases>/. For any other file, use "reins import".',
        zh: '请给出 ID，或 prompts/、corpora/<examples|knowledge|cases>/ 下的文件。其他文件请使用“reins import”。',
      },
    );
  });
  return names.length ? [...new Set(chosen)] : all;
}

export function sourceOf(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  throw misuse({ en: 'The file is not UTF-8. Save it as UTF-8.', zh: '文件不是 UTF-8 编码，请另存为 UTF-8。' });
}
