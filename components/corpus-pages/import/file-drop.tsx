import { FileSpreadsheet, Upload } from 'lucide-react';
import { useState } from 'react';
import { useMessages } from '@/components/i18n';
import { cn } from '@/components/ui';
import { corpusImportMessages } from './messages';

export function FileDrop({ file, onFile }: { file?: File; onFile(file: File): void }) {
  const t = useMessages(corpusImportMessages);
  const [isOver, setOver] = useState(false);
  return (
    <div
      className={cn(
        'relative flex items-center gap-2 rounded-lg border outline-accent hover:bg-subtle has-focus-visible:outline-2',
        file ? 'px-3 py-2' : 'flex-col border-line-strong border-dashed px-6 py-14 text-center',
        isOver && 'border-accent bg-accent-soft',
      )}
    >
      {file ? (
        <>
          <FileSpreadsheet className="text-ok" />
          <span className="min-w-0 flex-1 truncate font-medium">{file.name}</span>
          <span className="link">{t.another}</span>
        </>
      ) : (
        <>
          <Upload className="size-6 text-faint" />
          <span className="font-medium">{t.drop}</span>
          <span className="text-muted text-xs">{t.formats}</span>
        </>
      )}
      <input
        type="file"
        aria-label={t.drop}
        title=""
        className="absolute inset-0 size-full cursor-pointer opacity-0 file:cursor-pointer"
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          // So that the same file, once mended, can be chosen again.
          target.value = '';
        }}
      />
    </div>
  );
}
