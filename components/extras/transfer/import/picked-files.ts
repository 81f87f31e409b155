import { CLUTTER } from '@/lib/domain/project-files/layout';

/** The server learns a file's folder from its name. */
const named = (file: File, path: string) => new File([file], path);

export const chosenFiles = (list: FileList | null) =>
  [...(list ?? [])]
    .map((file) => named(file, file.webkitRelativePath || file.name))
    .filter(({ name }) => !CLUTTER.test(name));

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  const path = entry.fullPath.slice(1);
  if (CLUTTER.test(entry.isFile ? path : `${path}/x`)) return [];
  if (entry.isFile)
    return [named(await new Promise<File>((done, fail) => (entry as FileSystemFileEntry).file(done, fail)), path)];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: File[] = [];
  // A folder is listed a hundred entries at a time.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((done, fail) => reader.readEntries(done, fail));
    if (!some.length) return files;
    files.push(...(await Promise.all(some.map(filesUnder))).flat());
  }
}

export async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length ? (await Promise.all(entries.map(filesUnder))).flat() : chosenFiles(files);
}
