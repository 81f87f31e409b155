import {
  ChevronDown,
  Columns3,
  Eraser,
  PanelRight,
  Plus,
  Redo2,
  Replace,
  SlidersHorizontal,
  Undo2,
  X,
} from 'lucide-react';
import { useMessages } from '@/components/i18n';
import { Button, IconButton, Menu, MenuItem, MenuLabel, MenuSeparator, SearchInput, Toolbar } from '@/components/ui';
import { workbenchMessages } from './messages';
import type { RowAction } from './row-menu';
import type { CorpusEditing } from './use-editing';
import type { SheetState } from './use-sheet';

type Props = {
  editing: CorpusEditing;
  sheet: SheetState;
  actions: RowAction[];
  commented: Set<string>;
  lines: number;
  hasSide: boolean;
  onLines(lines: number): void;
  onSide(hasSide: boolean): void;
  onAddRow(): void;
  onDialog(dialog: 'replace' | 'column'): void;
};

export function SheetToolbar(props: Props) {
  const { editing, sheet, actions, commented, lines, hasSide, onDialog } = props;
  const t = useMessages(workbenchMessages);
  const { drafts, edits, readOnly } = editing;
  const { view, changeView } = sheet;
  const inOrder = (ids: Set<string>) => new Set(editing.rows.flatMap(({ _id }) => (ids.has(_id) ? _id : [])));
  const sets = [
    { label: t.unsavedRows, ids: () => new Set([...edits.add, ...edits.update].map(({ _id }) => _id)) },
    { label: t.commentedRows, ids: () => commented },
  ];
  const filters = [
    view.only?.label,
    ...[...view.values.values()].flatMap((values) => [...values].map((value) => value || t.blank)),
  ];
  const filtered = filters.filter(Boolean).join(', ');
  return (
    <Toolbar className="gap-1 border-b p-1.5">
      <SearchInput value={view.q} onValue={(q) => changeView({ q })} className="sm:w-52" />
      {filtered && (
        <Button
          tooltip={t.showAll}
          className="max-w-56 border-accent/30 bg-accent-soft font-normal text-accent-ink"
          onClick={() => changeView({ only: undefined, values: new Map() })}
        >
          <span className="truncate">{filtered}</span>
          <X />
        </Button>
      )}
      <IconButton
        icon={Undo2}
        label={t.undo}
        className="sm:ml-auto"
        disabled={readOnly || !drafts.canUndo}
        onClick={drafts.undo}
      />
      <IconButton icon={Redo2} label={t.redo} disabled={readOnly || !drafts.canRedo} onClick={drafts.redo} />
      <Button variant="ghost" icon={Plus} permission="corpus:write" disabled={readOnly} onClick={props.onAddRow}>
        <span className="max-md:sr-only">{t.addRow}</span>
      </Button>
      <Button
        variant="ghost"
        icon={Replace}
        permission="corpus:write"
        disabled={readOnly}
        onClick={() => onDialog('replace')}
      >
        <span className="max-md:sr-only">{t.findAndReplace}</span>
      </Button>
      <Menu
        trigger={
          <Button variant="ghost">
            {t.edit}
            <ChevronDown />
          </Button>
        }
      >
        {actions.map(({ label, ...action }) => (
          <MenuItem key={label} {...action}>
            {label}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuItem icon={Columns3} disabled={readOnly} onSelect={() => onDialog('column')}>
          {t.addColumn}
        </MenuItem>
        <MenuItem
          danger
          icon={Eraser}
          disabled={readOnly || sheet.selection.active.column < 2}
          onSelect={sheet.removeColumn}
        >
          {t.removeColumn}
        </MenuItem>
      </Menu>
      <Menu
        trigger={
          <Button variant="ghost" icon={SlidersHorizontal}>
            {t.view}
          </Button>
        }
      >
        <MenuLabel>{t.show}</MenuLabel>
        <MenuItem checked={!view.only} onSelect={() => changeView({ only: undefined })}>
          {t.allRows}
        </MenuItem>
        {sets.map(({ label, ids }) => (
          <MenuItem
            key={label}
            checked={view.only?.label === label}
            onSelect={() => changeView({ only: { ids: inOrder(ids()), label } })}
          >
            {label}
          </MenuItem>
        ))}
        <MenuSeparator />
        <MenuLabel>{t.rowHeight}</MenuLabel>
        {[1, 2, 5].map((count) => (
          <MenuItem key={count} checked={lines === count} onSelect={() => props.onLines(count)}>
            {t.lines(count)}
          </MenuItem>
        ))}
      </Menu>
      <IconButton
        icon={PanelRight}
        label={t.sidePanel}
        aria-pressed={hasSide}
        className="max-lg:hidden"
        onClick={() => props.onSide(!hasSide)}
      />
    </Toolbar>
  );
}
