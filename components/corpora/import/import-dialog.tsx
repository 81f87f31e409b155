'use client';

import { useState } from 'react';
import { useRead } from '@/components/api';
import { common, useMessages } from '@/components/i18n';
import { Impact } from '@/components/lineage/impact';
import { useSettled } from '@/components/quality/use-settled';
import { Checkbox, cn, Field, FormDialog, Input, ProblemNote, Progress, RadioCards, toast } from '@/components/ui';
import { corpusNameIn, exportedFrom } from '@/lib/domain/corpus/export-name';
import type { Choices } from '@/lib/domain/corpus/mapping';
import type { CorpusKind } from '@/lib/domain/corpus/row';
import { ChangeCounts, ChangeList } from '../change-list';
import { KindField } from '../names';
import { FileDrop } from './file-drop';
import { Mapping } from './mapping';
import { messages } from './messages';
import { useImport } from './use-import';
import { usePreview } from './use-preview';

/** Without `into`, the person names the corpus. */
type Props = { into?: string; onImported(id: string): void; onClose(): void };

export function ImportDialog({ into, onImported, onClose }: Props) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const [file, setFile] = useState<File>();
  const [name, setName] = useState(into ?? '');
  const [chosenKind, setKind] = useState<CorpusKind>();
  const [mode, setMode] = useState<'replace' | 'append'>('replace');
  const [choices, setChoices] = useState<Choices>({});
  const id = useSettled(name.trim(), 300);
  const existing = useRead('GET /corpora', { q: id, limit: 1000 }, { enabled: !!id }).data?.items.find(
    (corpus) => corpus.id === id,
  );
  const [keepsLater, setKeepsLater] = useState(true);
  const origin = file && exportedFrom(file.name, id);
  const behind = origin && existing && origin < existing.revision && mode === 'replace' ? origin : undefined;
  const base = keepsLater ? behind : undefined;
  const { preview, error, isReading } = usePreview(file && id ? { id, file, mode, base, ...choices } : undefined);
  const kind = existing?.kind ?? chosenKind ?? preview?.kind ?? 'examples';
  const write = useImport((imported, rows) => {
    toast.success(t.done(rows));
    onImported(imported);
  });

  function choose(next: File) {
    setFile(next);
    setChoices({});
    write.reset();
    if (!name) setName(corpusNameIn(next.name).slice(0, 120));
  }

  function submit() {
    if (!file || !preview) return;
    const sheet = preview.sheets.flatMap(({ name, used }) => (used ? name : [])).join('/');
    const confirmed = preview.isGuess && {
      input: preview.input,
      output: preview.output || '-',
      header: preview.header ?? undefined,
      sheet,
    };
    // From the revision previewed, so that an edit made meanwhile is kept.
    write.mutate({ id, file, kind, mode, base: base ?? preview.base, ...choices, ...confirmed });
  }

  return (
    <FormDialog
      size="lg"
      title={t.title}
      action={t.action}
      write={write}
      disabled={!preview || !!error || isReading || id !== name.trim()}
      onSubmit={submit}
      onClose={onClose}
    >
      <FileDrop file={file} onFile={choose} />
      {write.isPending && (
        <div className="flex flex-col gap-2 py-8 text-center text-muted">
          {t.importing}
          <Progress label={t.importing} value={write.percent ? write.percent / 100 : undefined} />
        </div>
      )}
      {file && !write.isPending && (
        <>
          {!into && (
            <Field label={c.name} hint={existing && t.exists}>
              <Input value={name} onValue={setName} maxLength={120} />
            </Field>
          )}
          {existing ? (
            existing.rows > 0 && (
              <Field label={t.mode}>
                <RadioCards
                  label={t.mode}
                  value={mode}
                  onValue={setMode}
                  options={(['replace', 'append'] as const).map((value) => ({
                    value,
                    label: t[value],
                    hint: t[`${value}Hint`],
                  }))}
                />
              </Field>
            )
          ) : (
            <KindField value={kind} onValue={setKind} />
          )}
          {behind && (
            <Checkbox checked={keepsLater} onValue={setKeepsLater} label={t.keepLater} hint={t.behind(behind)} />
          )}
          <ProblemNote error={error} />
          {!preview && !error && id && (
            <div className="flex flex-col gap-2 py-6 text-center text-muted">
              {t.reading}
              <Progress label={t.reading} />
            </div>
          )}
          {preview && (
            <div aria-busy={isReading} className={cn('flex flex-col gap-4', isReading && 'opacity-60')}>
              <Mapping preview={preview} kind={kind} choices={choices} onChoices={setChoices} />
              {!error && (
                <section className="flex flex-col gap-2">
                  <h3 className="flex flex-wrap justify-between gap-x-4 font-medium">
                    {t.outcome(preview.rows)}
                    <ChangeCounts counts={preview} />
                  </h3>
                  {!preview.changes.length && <p className="text-muted">{t.same}</p>}
                  {!!existing?.rows && <ChangeList changes={preview.changes} />}
                </section>
              )}
              {!error && preview.changes.length > 0 && <Impact corpus={id} />}
            </div>
          )}
        </>
      )}
    </FormDialog>
  );
}
