import { useState } from 'react';
import { ApiError, useRead } from '@/components/api';
import { ChangeCounts, ChangeList } from '@/components/corpora/change-list';
import { ClashChoices, isTakeBack, useChoosing } from '@/components/corpora/clash-choices';
import { corpusMessages } from '@/components/corpora/messages';
import { KindField } from '@/components/corpora/names';
import { UnsavedNote } from '@/components/corpora/unsaved-note';
import { useMessages } from '@/components/i18n';
import { ExtraSlot } from '@/components/slots';
import {
  Callout,
  Checkbox,
  cn,
  FormDialog,
  FormField,
  ProblemNote,
  ProgressNote,
  RadioCards,
  TextInput,
  toast,
} from '@/components/ui';
import { useDebounced } from '@/components/ui/use-debounced';
import { corpusNameIn } from '@/lib/domain/corpus/export-name';
import type { Choices } from '@/lib/domain/corpus/mapping';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { FileDrop } from './file-drop';
import { ColumnMappingForm } from './mapping';
import { corpusImportMessages } from './messages';
import { useImport } from './use-import';
import { usePreview } from './use-preview';

/** Without `into`, the person names the corpus. `unsaved` counts the rows of their draft of it. */
type Props = { into?: string; unsaved?: number; onImported(id: string): void; onClose(): void };

export function CorpusImportDialog({ into, unsaved = 0, onImported, onClose }: Props) {
  const t = useMessages(corpusImportMessages);
  const corpusWords = useMessages(corpusMessages);
  const [file, setFile] = useState<File>();
  const [typedName, setName] = useState(into);
  const name = typedName ?? corpusNameIn(file?.name ?? '').slice(0, 120);
  const [chosenKind, setKind] = useState<CorpusKind>();
  const [mode, setMode] = useState<'replace' | 'append'>('replace');
  const [choices, setChoices] = useState<Choices>({});
  const id = useDebounced(name.trim(), 300);
  const found = useRead('GET /corpora', { q: id, limit: 1000 }, { enabled: !!id, everyMs: 5000 });
  const existing = found.data?.items.find((corpus) => corpus.id === id);
  const [overwrite, setOverwrite] = useState(false);
  const [settlement, setSettlement] = useState<{ keep?: 'yours' | 'theirs'; except?: string }>({});
  const [attempt, setAttempt] = useState(0);
  const upload =
    file && id === name.trim() && id
      ? { id, file, mode, overwrite, resume: true, ...choices, ...settlement }
      : undefined;
  const { preview, error, isReading } = usePreview(upload, attempt);
  const isMerge = !!preview?.isBehind && !overwrite;

  const choosing = useChoosing(preview?.clashes ?? [], preview?.clashCount);
  const keep = choosing.all ?? 'theirs';
  const except = choosing.clashes.flatMap((clash) => (choosing.sideOf(clash) === keep ? [] : clash._id)).join();
  // Only once all are chosen, since each preview uploads the file again.
  if (choosing.count && choosing.isDone && (keep !== settlement.keep || except !== settlement.except))
    setSettlement({ keep, except });
  const kind = existing?.kind ?? chosenKind ?? preview?.kind ?? 'examples';
  const write = useImport((imported, rows) => {
    toast.success(t.done(rows));
    onImported(imported);
  });

  const isClash = write.error instanceof ApiError && write.error.problem.code === 'rows_clash';

  function choose(next: File) {
    setFile(next);
    setChoices({});
    write.reset();
    setMode('replace');
    setOverwrite(false);
    setSettlement({});
    if (!typedName) setName(undefined);
  }

  function submit() {
    if (!upload || !preview) return;
    const sheet = preview.sheets.flatMap(({ name, used }) => (used ? name : [])).join('/');
    const confirmed = preview.isGuess && {
      input: preview.input,
      output: preview.output || '-',
      header: preview.header ?? undefined,
      sheet,
    };
    // An edit made since the preview is kept: by the file's own revision, or else by the one previewed.
    const base = preview.madeFrom === null || overwrite ? preview.base : undefined;
    write.mutate(
      { ...upload, kind, base, seen: preview.base, ...confirmed },
      { onError: () => setAttempt(attempt + 1) },
    );
  }

  return (
    <FormDialog
      size="lg"
      title={t.title}
      action={t.import}
      // A clash that came up since the preview is shown by the next one.
      write={{ ...write, error: isClash ? null : write.error }}
      disabled={!upload || !preview || !!error || isReading || !choosing.isDone}
      onSubmit={submit}
      onClose={onClose}
    >
      <FileDrop file={file} onFile={choose} />
      {write.isPending && (
        <ProgressNote
          label={t.importing}
          value={write.percent ? write.percent / 100 : undefined}
          className="text-center"
        />
      )}
      {file && !write.isPending && (
        <>
          <UnsavedNote rows={unsaved} />
          {!into && (
            <FormField label={t.name} hint={existing && t.exists}>
              <TextInput value={name} onValue={setName} maxLength={120} />
            </FormField>
          )}
          {existing ? (
            existing.rows > 0 && (
              <FormField label={t.mode}>
                <RadioCards
                  label={t.mode}
                  value={mode}
                  onValue={setMode}
                  options={[
                    {
                      value: 'replace',
                      label: isMerge ? t.merge : t.replace,
                      hint: isMerge ? t.mergeHint : t.replaceHint,
                    },
                    { value: 'append', label: t.append, hint: t.appendHint },
                  ]}
                />
              </FormField>
            )
          ) : (
            <KindField value={kind} onValue={setKind} />
          )}
          {(preview?.isBehind || overwrite) && mode === 'replace' && (
            <Checkbox
              checked={!overwrite}
              onValue={(keeps) => setOverwrite(!keeps)}
              label={t.keepLater}
              hint={t.behind}
            />
          )}
          <ProblemNote error={error} />
          {!preview && !error && id && <ProgressNote label={t.reading} className="py-6 text-center" />}
          {preview && (
            <div aria-busy={isReading} className={cn('flex flex-col gap-4', isReading && 'opacity-60')}>
              {choosing.count > 0 && (
                <section className="flex flex-col gap-2">
                  <Callout tone="warn" title={corpusWords.clashTitle(choosing.count)}>
                    {corpusWords.clashHint}
                    {choosing.clashes.some(isTakeBack) && <p>{corpusWords.secondCopy}</p>}
                  </Callout>
                  <ClashChoices choosing={choosing} />
                </section>
              )}
              <ColumnMappingForm preview={preview} kind={kind} choices={choices} onChoices={setChoices} />
              {!error && choosing.isDone && (
                <section className="flex flex-col gap-2">
                  <h3 className="flex flex-wrap justify-between gap-x-4 font-medium">
                    {t.outcome(preview.rows)}
                    <ChangeCounts counts={preview} />
                  </h3>
                  {!preview.changes.length && <p className="text-muted">{t.same}</p>}
                  {!!existing?.rows && <ChangeList changes={preview.changes} />}
                </section>
              )}
              {!error && preview.changes.length > 0 && <ExtraSlot of="SaveNote" corpus={id} />}
            </div>
          )}
        </>
      )}
    </FormDialog>
  );
}
