import { Files } from 'lucide-react';
import { useState } from 'react';
import { type Output, useRead, useWrite } from '@/components/api';
import { useMessages } from '@/components/i18n';
import { Badge, Button, Callout, Dialog, ProblemNote, ProgressNote } from '@/components/ui';
import { DropZone } from './drop-zone';
import { importMessages, TOOL_NAMES } from './messages';
import { type ImportOptionsInput, OptionFields } from './options';
import { ImportReportView } from './report';

const countChanged = (result?: Output<'POST /imports'>) =>
  result?.items.filter(({ revisions }) => revisions).length ?? 0;

/** `crypto.randomUUID` is missing on a page that is served without HTTPS. */
const newJobId = () => crypto.getRandomValues(new Uint32Array(4)).join('-');

function Saving({ job }: { job: string }) {
  const t = useMessages(importMessages);
  const percent = useRead('GET /jobs/{id}', { id: job }, { everyMs: 500 }).data?.percent;
  return <ProgressNote label={t.saving} value={percent ? percent / 100 : undefined} />;
}

/** Files, then a preview of what they become, then the import. */
export function PromptImportDialog({ onClose }: { onClose(): void }) {
  const t = useMessages(importMessages);
  const preview = useWrite('POST /imports', { quiet: true, refresh: false });
  const save = useWrite('POST /imports', { quiet: true });
  const request = preview.variables;
  const files = [request?.file ?? []].flat();
  const [options, setOptions] = useState<ImportOptionsInput>({});
  const changedCount = countChanged(preview.data);
  const losses = new Set(preview.data?.notes.map(({ message }) => message)).size;
  const formats = [...new Set(preview.data?.files.map(({ format }) => format))];

  function showPreview(file: File[], chosen: ImportOptionsInput) {
    setOptions(chosen);
    save.reset();
    preview.mutate({ file, ...chosen, preview: true });
  }

  const footer = save.data ? (
    <Button variant="primary" onClick={onClose}>
      {t.done}
    </Button>
  ) : (
    request && (
      <>
        {losses > 0 && !save.isPending && (
          <p className="mr-auto text-muted text-xs max-sm:w-full">{t.losses(losses)}</p>
        )}
        <Button onClick={onClose} disabled={save.isPending}>
          {t.cancel}
        </Button>
        <Button
          variant="primary"
          disabled={!changedCount}
          loading={save.isPending}
          onClick={() => save.mutate({ ...request, preview: false, job: newJobId() })}
        >
          {changedCount ? t.importCount(changedCount) : t.import}
        </Button>
      </>
    )
  );

  return (
    <Dialog
      title={t.title}
      description={!save.data && t.hint}
      size="lg"
      footer={footer}
      onClose={() => save.isPending || onClose()}
    >
      {!request ? (
        <DropZone onFiles={(picked) => showPreview(picked, options)} />
      ) : save.isPending ? (
        <Saving job={save.variables.job ?? ''} />
      ) : save.data ? (
        <>
          <Callout tone={countChanged(save.data) ? 'ok' : 'warn'} title={t.imported(countChanged(save.data))}>
            {t.next}
          </Callout>
          <ImportReportView result={save.data} />
        </>
      ) : (
        <>
          <div className="flex items-center gap-2 rounded-lg border bg-subtle py-1.5 pr-1.5 pl-3">
            <Files className="text-faint" />
            <span className="min-w-0 truncate font-medium">
              {files.length > 1 ? t.files(files.length) : files[0]?.name}
            </span>
            {formats.map((format) => (
              <Badge key={format} className="max-sm:hidden">
                {format === 'spreadsheet' ? t.spreadsheet : TOOL_NAMES[format]}
              </Badge>
            ))}
            <Button variant="ghost" size="sm" className="ml-auto" onClick={preview.reset}>
              {t.others}
            </Button>
          </div>
          <OptionFields options={options} onOptions={(changed) => showPreview(files, { ...options, ...changed })} />
          <ProblemNote error={save.error ?? preview.error} />
          {preview.isPending && <ProgressNote label={t.reading} />}
          {preview.data && !changedCount && <Callout>{t.nothingNew}</Callout>}
          {preview.data && <ImportReportView result={preview.data} />}
        </>
      )}
    </Dialog>
  );
}
