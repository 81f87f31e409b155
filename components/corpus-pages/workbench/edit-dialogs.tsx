import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { ChangeCounts, ChangeList } from '@/components/corpora/change-list';
import { useMessages } from '@/components/i18n';
import { ExtraSlot } from '@/components/slots';
import { Checkbox, FormDialog, FormField, optionsFor, Segmented, Select, Textarea, TextInput } from '@/components/ui';
import { countChanges, diffRows } from '@/lib/domain/corpus/diff';
import { applyEdits, countEdits, type Edits, NO_EDITS } from '@/lib/domain/corpus/edits';
import { CORPUS_LIMITS } from '@/lib/domain/corpus/limits';
import type { Row } from '@/lib/domain/corpus/row';
import { workbenchMessages } from './messages';
import { replacer, rewriteCells } from './rewrite';

type Props = { rows: Row[]; onApply(edits: Edits): void; onClose(): void };
type ColumnProps = { columns: string[]; nameOf(column: string): string };
type PreviewProps = Props & { title: string; description?: string; action: string; edits: Edits; children?: ReactNode };

/** Shows what edits would do before they are made. */
export function PreviewDialog({ rows, edits, onApply, onClose, children, ...words }: PreviewProps) {
  const t = useMessages(workbenchMessages);
  const previewed = useDeferredValue(edits);
  const changes = useMemo(
    () => (countEdits(previewed) ? diffRows(rows, applyEdits(rows, previewed)) : []),
    [rows, previewed],
  );
  function submit() {
    onApply(edits);
    onClose();
  }
  return (
    <FormDialog {...words} size="lg" disabled={!countEdits(edits)} onSubmit={submit} onClose={onClose}>
      {children}
      {changes.length ? (
        <ChangeCounts counts={countChanges(changes)} className="font-medium" />
      ) : (
        previewed !== NO_EDITS && <p className="text-muted">{t.nothingToChange}</p>
      )}
      <ChangeList changes={changes} />
    </FormDialog>
  );
}

export function ReplaceDialog({
  columns,
  nameOf,
  isNarrowed,
  ...props
}: Props & ColumnProps & { isNarrowed: boolean }) {
  const t = useMessages(workbenchMessages);
  const [asked, setAsked] = useState({ find: '', replacement: '', matchCase: false, wholeCell: false, column: '' });
  const ask = (change: Partial<typeof asked>) => setAsked({ ...asked, ...change });
  const { rows } = props;
  const edits = useMemo(
    () => (asked.find ? rewriteCells(rows, asked.column ? [asked.column] : columns, replacer(asked)) : NO_EDITS),
    [rows, columns, asked],
  );
  const options = [{ value: '', label: t.allColumns }, ...columns.map((value) => ({ value, label: nameOf(value) }))];
  return (
    <PreviewDialog
      {...props}
      title={t.findAndReplace}
      description={isNarrowed ? t.onlyShown(rows.length) : undefined}
      action={t.replaceAll}
      edits={edits}
    >
      <div className="grid gap-3 sm:grid-cols-[1fr_1fr_10rem]">
        <FormField label={t.find}>
          <TextInput value={asked.find} onValue={(find) => ask({ find })} maxLength={2000} />
        </FormField>
        <FormField label={t.replaceWith}>
          <TextInput value={asked.replacement} onValue={(replacement) => ask({ replacement })} maxLength={2000} />
        </FormField>
        <FormField label={t.column}>
          <Select value={asked.column} onValue={(column) => ask({ column })} options={options} />
        </FormField>
      </div>
      <div className="flex flex-wrap gap-x-5 gap-y-2">
        <Checkbox label={t.matchCase} checked={asked.matchCase} onValue={(matchCase) => ask({ matchCase })} />
        <Checkbox label={t.wholeCell} checked={asked.wholeCell} onValue={(wholeCell) => ask({ wholeCell })} />
      </div>
    </PreviewDialog>
  );
}

const WAYS = ['set', 'prepend', 'append'] as const;

export function BulkDialog({ columns, nameOf, first, ...props }: Props & ColumnProps & { first: string }) {
  const t = useMessages(workbenchMessages);
  const [column, setColumn] = useState(first);
  const [way, setWay] = useState<(typeof WAYS)[number]>('set');
  const [text, setText] = useState('');
  const { rows } = props;
  const edits = useMemo(
    () =>
      text
        ? rewriteCells(rows, [column], (cell) => ({ set: text, prepend: text + cell, append: cell + text })[way])
        : NO_EDITS,
    [rows, column, way, text],
  );
  return (
    <PreviewDialog {...props} title={t.bulkTitle(rows.length)} action={t.apply} edits={edits}>
      <div className="grid gap-3 sm:grid-cols-[12rem_auto]">
        <FormField label={t.column}>
          <Select
            value={column}
            onValue={setColumn}
            options={columns.map((value) => ({ value, label: nameOf(value) }))}
          />
        </FormField>
        <FormField label={t.how}>
          <Segmented label={t.how} value={way} onValue={setWay} options={optionsFor(WAYS, t)} />
        </FormField>
      </div>
      <FormField label={t.text}>
        <Textarea rows={2} value={text} onValue={setText} maxLength={2000} />
      </FormField>
    </PreviewDialog>
  );
}

export function ReviewDialog({
  corpus,
  rows,
  edits,
  onSave,
  onClose,
}: Omit<Props, 'onApply'> & { corpus: string; edits: Edits; onSave(note: string): void }) {
  const t = useMessages(workbenchMessages);
  const [note, setNote] = useState('');
  return (
    <PreviewDialog
      rows={rows}
      edits={edits}
      title={t.review}
      action={t.save}
      onApply={() => onSave(note)}
      onClose={onClose}
    >
      <ExtraSlot of="SaveNote" corpus={corpus} />
      <FormField label={t.note} optional>
        <TextInput value={note} onValue={setNote} maxLength={500} />
      </FormField>
    </PreviewDialog>
  );
}

export function ColumnDialog({
  taken,
  onAdd,
  onClose,
}: {
  taken: string[];
  onAdd(name: string): void;
  onClose(): void;
}) {
  const t = useMessages(workbenchMessages);
  const [text, setText] = useState('');
  const name = text.trim();
  function submit() {
    onAdd(name);
    onClose();
  }
  return (
    <FormDialog
      title={t.addColumn}
      action={t.addColumn}
      disabled={['', '_id', ...taken].includes(name)}
      onSubmit={submit}
      onClose={onClose}
    >
      <FormField label={t.name}>
        <TextInput value={text} onValue={setText} maxLength={CORPUS_LIMITS.heading} />
      </FormField>
    </FormDialog>
  );
}
