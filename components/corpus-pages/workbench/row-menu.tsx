import {
  ArrowDownToLine,
  BetweenHorizontalEnd,
  BetweenHorizontalStart,
  CopyPlus,
  MessagesSquare,
  PencilLine,
  Trash2,
} from 'lucide-react';
import { ContextMenu } from 'radix-ui';
import type { ReactElement } from 'react';
import { useMessages } from '@/components/i18n';
import { cn } from '@/components/ui';
import { FLOATING, FLOATING_ITEM } from '@/components/ui/menu';
import { workbenchMessages } from './messages';
import type { SheetState } from './use-sheet';

export type RowAction = ReturnType<typeof useRowActions>[number];

/** What can be done to the selected rows, for the toolbar and for a right click. */
export function useRowActions(sheet: SheetState, readOnly: boolean, open: { row(): void; bulk(): void }) {
  const t = useMessages(workbenchMessages);
  const hasNone = !sheet.selectedCount;
  const disabled = readOnly || hasNone;
  return [
    { label: t.openRow, icon: MessagesSquare, onSelect: open.row, disabled: hasNone },
    { label: t.insertAbove, icon: BetweenHorizontalStart, onSelect: sheet.insertAbove, disabled },
    { label: t.insertBelow, icon: BetweenHorizontalEnd, onSelect: sheet.insertBelow, disabled },
    { label: t.duplicate, icon: CopyPlus, onSelect: sheet.duplicate, disabled },
    { label: t.fillDown, icon: ArrowDownToLine, onSelect: sheet.fillDown, disabled },
    { label: t.bulkEdit, icon: PencilLine, onSelect: open.bulk, disabled },
    { label: t.remove(sheet.selectedCount), icon: Trash2, onSelect: sheet.remove, disabled, danger: true },
  ];
}

export function RowMenu({ actions, children }: { actions: RowAction[]; children: ReactElement }) {
  return (
    <ContextMenu.Root modal={false}>
      <ContextMenu.Trigger asChild>{children}</ContextMenu.Trigger>
      <ContextMenu.Portal>
        <ContextMenu.Content className={cn(FLOATING, 'min-w-44')}>
          {actions.map(({ label, icon: Icon, danger, ...item }) => (
            <ContextMenu.Item key={label} {...item} className={cn(FLOATING_ITEM, danger && 'text-danger')}>
              <Icon className="opacity-70" />
              {label}
            </ContextMenu.Item>
          ))}
        </ContextMenu.Content>
      </ContextMenu.Portal>
    </ContextMenu.Root>
  );
}
