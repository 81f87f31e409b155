import type { FolderOptions } from '../command';
import { relPath } from '../files';
import { printWarning } from '../terminal';

/** By the lock alone, which is quick. Outside a project, none. */
export async function unpushedFiles(options: FolderOptions): Promise<string[]> {
  const [{ findRoot, lockKeyOf, filesInLayout, looseIn }, { readLock }] = await Promise.all([
    import('./folder'),
    import('./lock'),
  ]);
  const root = findRoot(options);
  const lock = readLock(root);
  const files = lock.size ? [...filesInLayout(root), ...looseIn(root)] : [];
  const pushed = new Set(files.filter((file) => lock.get(lockKeyOf(file))?.digest === file.digest).map(lockKeyOf));
  return files.filter((file) => !pushed.has(lockKeyOf(file))).map(({ file }) => relPath(file));
}

/** The server knows only what was pushed, which is easy to forget. */
export async function warnOfUnpushed(options: FolderOptions) {
  const files = await unpushedFiles(options);
  const names = files.slice(0, 5).join(', ') + (files.length > 5 ? ', …' : '');
  if (names)
    printWarning({ en: `Edits that are not pushed are left out: ${names}`, zh: `尚未推送的改动不包含在内：${names}` });
}
