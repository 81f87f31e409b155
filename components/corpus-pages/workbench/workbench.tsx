import { type KeyboardEvent, useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { useRead, useUrlState } from '@/components/api';
import { RowClashDialog } from '@/components/corpora/clash-choices';
import { useColumnName } from '@/components/corpora/names';
import { useMessages } from '@/components/i18n';
import { Button, Callout, cn, EmptyState, ProblemNote, toast } from '@/components/ui';
import type { Edits } from '@/lib/domain/corpus/edits';
import { Grid, type GridHandle } from '../grid/grid';
import { selectCell } from '../grid/selection';
import { ColumnHeading } from './column-heading';
import { BulkDialog, ColumnDialog, PreviewDialog, ReplaceDialog, ReviewDialog } from './edit-dialogs';
import { workbenchMessages } from './messages';
import { escapeForPattern } from './rewrite';
import { RowMenu, useRowActions } from './row-menu';
import { SidePanel, type SideTab } from './side-panel';
import { StatusBar } from './status-bar';
import { SheetToolbar } from './toolbar';
import type { CorpusOutput } from './use-editing';
import { useEditing } from './use-editing';
import { useSheet } from './use-sheet';
import { isNarrowed } from './view';

const EVERYTHING = { q: '', only: undefined, values: new Map() };

export function Workbench({ corpus, onDraft }: { corpus: CorpusOutput; onDraft(unsaved: number): void }) {
  const t = useMessages(workbenchMessages);
  const nameOf = useColumnName(corpus.kind);
  const grid = useRef<GridHandle>(null);
  const [dialog, setDialog] = useState<'replace' | 'bulk' | 'column' | 'review' | Edits>();
  const [isTyping, setTyping] = useState(false);
  const [lines, setLines] = useState(2);
  const [side, setSide] = useState<SideTab | undefined>('checks');
  const editing = useEditing(corpus, isTyping || !!dialog);
  const sheet = useSheet(editing);
  const { rows, readOnly, drafts, unsaved, clashes } = editing;
  const { shown, view, changeView } = sheet;
  const isLoaded = editing.revision?.share === 1;
  const actions = useRowActions(sheet, readOnly, { row: () => setSide('row'), bulk: () => setDialog('bulk') });

  useEffect(() => onDraft(unsaved), [onDraft, unsaved]);

  const comments = useRead('GET /corpora/{id}/comments', { id: corpus.id, open: 'true', limit: 1000 }).data;
  const commented = useMemo(() => new Set(comments?.items.map(({ rowId }) => rowId)), [comments]);
  const highlight = useMemo(() => {
    const words = view.q.split(/\s+/).filter(Boolean).map(escapeForPattern);
    return words.length ? new RegExp(`(${words.join('|')})`, 'i') : undefined;
  }, [view.q]);

  const showRows = useCallback(
    (ids: string[], label: string) => changeView({ ...EVERYTHING, only: { ids: new Set(ids), label } }),
    [changeView],
  );

  function goTo(row: number) {
    sheet.select(selectCell({ row, column: 0 }));
    grid.current?.reveal({ row, column: 0 });
    grid.current?.focus();
  }

  const [{ row: linked }] = useUrlState({ row: '' });
  const openLinked = useEffectEvent((id: string) => {
    const at = shown.rows.findIndex(({ _id }) => _id === id);
    if (at < 0) return void toast(t.rowIsGone);
    goTo(at);
    setSide('row');
  });
  useEffect(() => {
    if (linked && isLoaded) openLinked(linked);
    else if (isLoaded && document.activeElement === document.body) grid.current?.focus();
  }, [linked, isLoaded]);
  const toTop = useEffectEvent(() => grid.current?.reveal({ row: 0, column: 0 }));
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new view starts at its first row
  useEffect(() => toTop(), [view]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>) {
    if (!(event.ctrlKey || event.metaKey) || dialog || editing.isChoosing) return;
    const shortcut = new Map<string, () => unknown>([
      ['s', () => editing.save()],
      ['h', () => readOnly || setDialog('replace')],
      ['f', () => event.currentTarget.querySelector<HTMLElement>('[type=search]')?.focus()],
    ]).get(event.key);
    if (!shortcut) return;
    event.preventDefault();
    flushSync(() => grid.current?.commit());
    shortcut();
  }

  function onClose() {
    setDialog(undefined);
    setTimeout(() => grid.current?.focus());
  }
  const dialogProps = { columns: shown.columns, nameOf, onApply: editing.apply, onClose };
  const commands = { ...sheet, open: () => setSide('row'), undo: drafts.undo, redo: drafts.redo };

  return (
    <section aria-label={corpus.id} onKeyDown={onKeyDown} className="flex min-h-0 flex-1 flex-col rounded-lg border">
      <SheetToolbar
        {...{ editing, sheet, actions, commented, lines }}
        hasSide={!!side}
        onLines={setLines}
        onSide={(hasSide) => setSide(hasSide ? 'checks' : undefined)}
        onDialog={setDialog}
        onAddRow={() => {
          flushSync(() => isNarrowed(view) && changeView(EVERYTHING));
          goTo(rows.length);
        }}
      />
      <ProblemNote error={editing.error} onRetry={editing.retry} className="m-2" />
      {clashes.length > 0 && (
        <Callout tone="warn" className="m-2" action={<Button onClick={() => editing.save()}>{t.choose}</Button>}>
          {t.leftOut(clashes.length)}
        </Callout>
      )}
      <div className="flex min-h-0 flex-1 max-lg:flex-col">
        <RowMenu actions={actions}>
          <div className="flex min-w-0 flex-col max-lg:h-[60dvh] lg:flex-1">
            <Grid
              ref={grid}
              label={corpus.id}
              {...{ shown, lines, readOnly, highlight, nameOf }}
              last={sheet.last}
              selection={sheet.selection}
              placeholder={t.newRow}
              heading={(column) => (
                <ColumnHeading {...{ column, rows, view }} name={nameOf(column)} onView={changeView} />
              )}
              about={(row, at) => ({
                number: sheet.numberOf(row, at),
                saved: editing.savedRow(row),
                hasComments: commented.has(row._id),
              })}
              onSelection={sheet.select}
              onWrite={sheet.write}
              onPaste={sheet.paste}
              onTyping={setTyping}
              onCommand={(command) => (command === 'open' || !readOnly) && commands[command]()}
            >
              {isLoaded && sheet.last.row < 0 && (
                <EmptyState
                  title={isNarrowed(view) ? t.nothingMatches : t.nothingYet}
                  actions={isNarrowed(view) && <Button onClick={() => changeView(EVERYTHING)}>{t.showAll}</Button>}
                />
              )}
            </Grid>
          </div>
        </RowMenu>
        <aside className={cn('flex shrink-0 flex-col max-lg:border-t lg:w-88 lg:border-l', !side && 'lg:hidden')}>
          {isLoaded && (
            <SidePanel
              {...{ corpus, editing, nameOf }}
              tab={side ?? 'checks'}
              row={sheet.activeRow}
              columns={shown.columns}
              onTab={setSide}
              onShowRows={showRows}
              onFix={setDialog}
            />
          )}
        </aside>
      </div>
      <StatusBar
        editing={editing}
        shown={shown.rows.length}
        selected={sheet.selectedCount}
        onReview={() => setDialog('review')}
        onSave={() => {
          grid.current?.focus();
          void editing.save();
        }}
      />

      {dialog === 'replace' && <ReplaceDialog {...dialogProps} rows={shown.rows} isNarrowed={isNarrowed(view)} />}
      {dialog === 'bulk' && (
        <BulkDialog
          {...dialogProps}
          rows={sheet.selectedRows()}
          first={shown.columns[sheet.selection.active.column] ?? 'output'}
        />
      )}
      {dialog === 'column' && <ColumnDialog taken={shown.columns} onAdd={sheet.addColumn} onClose={onClose} />}
      {dialog === 'review' && (
        <ReviewDialog
          corpus={corpus.id}
          rows={editing.saved}
          edits={editing.edits}
          onSave={editing.save}
          onClose={onClose}
        />
      )}
      {typeof dialog === 'object' && (
        <PreviewDialog
          title={t.fixTitle}
          action={t.apply}
          rows={rows}
          edits={dialog}
          onApply={editing.apply}
          onClose={onClose}
        />
      )}
      {editing.isChoosing && (
        <RowClashDialog clashes={clashes} onSettle={editing.settle} onClose={editing.leaveClashes} />
      )}
    </section>
  );
}
