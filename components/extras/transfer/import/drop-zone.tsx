import { Files, FolderOpen, Upload } from 'lucide-react';
import { type ChangeEvent, useRef, useState } from 'react';
import { useMessages } from '@/components/i18n';
import { Badge, Button, cn, toast } from '@/components/ui';
import { IGNORED_PATHS } from '@/lib/domain/project-files/layout';
import { importMessages, TOOL_NAMES } from './messages';

/** The server learns a file's folder from its name. */
const named = (file: File, path: string) => new File([file], path);

const chosenFiles = (list: FileList | null) =>
  [...(list ?? [])]
    .map((file) => named(file, file.webkitRelativePath || file.name))
    .filter(({ name }) => !IGNORED_PATHS.test(name));

async function filesUnder(entry: FileSystemEntry): Promise<File[]> {
  const path = entry.fullPath.slice(1);
  if (IGNORED_PATHS.test(entry.isFile ? path : `${path}/x`)) return [];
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

async function droppedFiles({ items, files }: DataTransfer): Promise<File[]> {
  const entries = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length ? (await Promise.all(entries.map(filesUnder))).flat() : chosenFiles(files);
}

export function DropZone({ onFiles }: { onFiles(files: File[]): void }) {
  const t = useMessages(importMessages);
  const [isOver, setOver] = useState(false);
  const [files, folder] = [useRef<HTMLInputElement>(null), useRef<HTMLInputElement>(null)];
  const take = (picked: File[]) => picked.length > 0 && onFiles(picked);
  const choose = ({ target }: ChangeEvent<HTMLInputElement>) => take(chosenFiles(target.files));
  return (
    <section
      aria-label={t.drop}
      className={cn(
        'flex flex-col items-center gap-4 rounded-lg border border-line-strong border-dashed px-6 py-12 text-center',
        isOver && 'border-accent bg-accent-soft',
      )}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        droppedFiles(event.dataTransfer).then(take, (error: Error) => toast.error(error.message));
      }}
    >
      <Upload className="size-6 text-faint" />
      <div>
        <p className="font-medium">{t.drop}</p>
        <p className="mt-1 text-muted text-xs">{t.sheetHint}</p>
      </div>
      <div className="flex flex-wrap justify-center gap-2">
        <Button icon={Files} onClick={() => files.current?.click()}>
          {t.chooseFiles}
        </Button>
        <Button icon={FolderOpen} onClick={() => folder.current?.click()}>
          {t.chooseFolder}
        </Button>
      </div>
      <div className="mt-2 flex flex-wrap justify-center gap-1.5">
        {['Excel', 'CSV', ...Object.values(TOOL_NAMES)].map((name) => (
          <Badge key={name}>{name}</Badge>
        ))}
      </div>
      <input ref={files} type="file" multiple hidden onChange={choose} />
      <input ref={folder} type="file" hidden onChange={choose} {...{ webkitdirectory: '' }} />
    </section>
  );
}
