import { ChangeCounts } from '@/components/corpora/change-list';
import { useMessages } from '@/components/i18n';
import { Button, cn, Progress, Tooltip, toast } from '@/components/ui';
import { workbenchMessages } from './messages';
import type { CorpusEditing } from './use-editing';

type Props = { editing: CorpusEditing; shown: number; selected: number; onReview(): void; onSave(): void };

export function StatusBar({ editing, shown, selected, onReview, onSave }: Props) {
  const t = useMessages(workbenchMessages);
  const { rows, revision, drafts, edits, unsaved, isSaving, readOnly } = editing;

  function discard() {
    drafts.set(undefined);
    toast(t.discarded, { action: { label: t.undo, onClick: drafts.undo } });
  }

  const warning = !drafts.isStored && t.notStored;
  return (
    <footer className="sticky bottom-0 z-10 flex min-h-11 flex-wrap items-center gap-x-3 gap-y-1 rounded-b-lg border-t bg-subtle py-1.5 pr-1.5 pl-3 text-xs">
      {revision?.share === 1 ? (
        <span role="status" className="mr-auto text-muted tabular-nums">
          {shown === rows.length ? t.allCount(shown) : t.someRows(shown, rows.length)}
          {selected > 1 && ` · ${t.selected(selected)}`}
        </span>
      ) : (
        <span className="mr-auto flex items-center gap-2 text-muted">
          {t.loadingRows}
          <Progress label={t.loadingRows} value={revision?.share ?? 0} className="w-24" />
        </span>
      )}
      {unsaved > 0 && (
        <>
          <Tooltip content={t.keptHere}>
            <span className={cn('font-medium', warning && 'text-warn')}>{warning || t.unsaved}</span>
          </Tooltip>
          <ChangeCounts
            counts={{
              added: edits.add.length,
              changed: edits.update.length,
              removed: edits.remove.length,
            }}
          />
          <span className="ml-auto flex gap-1.5 sm:ml-0">
            <Button variant="ghost" disabled={isSaving} onClick={discard}>
              {t.discard}
            </Button>
            <Button disabled={readOnly || isSaving} onClick={onReview}>
              {t.review}
            </Button>
            <Button variant="primary" loading={isSaving} disabled={readOnly} onClick={onSave}>
              {t.save}
            </Button>
          </span>
        </>
      )}
    </footer>
  );
}
