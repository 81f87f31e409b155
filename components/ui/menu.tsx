import { Check, Ellipsis, type LucideIcon } from 'lucide-react';
import { DropdownMenu as Radix, Popover as RadixPopover } from 'radix-ui';
import { createContext, type ReactElement, type ReactNode, use, useId, useState } from 'react';
import type { Permission } from '@/lib/domain/access/permissions';
import { useMessages } from '../i18n';
import { Button, useLock } from './button';
import { cn } from './cn';

export const FLOATING = 'z-50 max-w-[calc(100vw-1rem)] animate-appear rounded-lg border bg-raised p-1 shadow-float';
export const FLOATING_ITEM =
  'flex cursor-pointer select-none items-center gap-2 rounded-md px-2 py-1.5 pointer-coarse:py-2.5 outline-none data-disabled:cursor-not-allowed data-highlighted:bg-hover data-disabled:text-faint';

type RenderDialog = (close: () => void) => ReactNode;

/** Items are gone once their menu closes, so the menu holds the dialog that one of them opens. */
const OpenDialog = createContext<(render: RenderDialog) => void>(() => {});

type Props = { trigger?: ReactElement; align?: 'start' | 'end'; className?: string; children: ReactNode };

/** Without a trigger, it opens from a "…" button. */
export function Menu({ trigger, align = 'end', className, children }: Props) {
  const t = useMessages();
  const [dialog, setDialog] = useState<RenderDialog>();
  return (
    <Radix.Root modal={false}>
      <Radix.Trigger asChild>
        {trigger ?? <Button variant="ghost" size="sm" icon={Ellipsis} aria-label={t.more} />}
      </Radix.Trigger>
      <Radix.Portal>
        {/* A portal lies outside the page's landmarks, so it brings its own. */}
        <section aria-label={t.more}>
          <Radix.Content
            align={align}
            sideOffset={4}
            collisionPadding={8}
            className={cn(FLOATING, 'max-h-(--radix-popper-available-height) min-w-44 overflow-y-auto', className)}
          >
            <OpenDialog value={(render) => setDialog(() => render)}>{children}</OpenDialog>
          </Radix.Content>
        </section>
      </Radix.Portal>
      {dialog?.(() => setDialog(undefined))}
    </Radix.Root>
  );
}

type ItemProps = {
  onSelect?(): void;
  /** Opens in place of `onSelect`. It keeps the props that it had when the item was chosen. */
  dialog?: RenderDialog;
  /** The address of a file. */
  download?: string;
  icon?: LucideIcon;
  checked?: boolean;
  danger?: boolean;
  disabled?: boolean;
  permission?: Permission;
  children: ReactNode;
};

export function MenuItem(props: ItemProps) {
  const { onSelect, dialog, download, icon: Icon, checked, danger, disabled, permission, children } = props;
  const openDialog = use(OpenDialog);
  const lock = useLock(permission);
  const Row = download ? 'a' : 'div';
  return (
    <Radix.Item
      asChild
      onSelect={dialog ? () => openDialog(dialog) : onSelect}
      disabled={disabled || Boolean(lock)}
      {...(checked !== undefined && { role: 'menuitemcheckbox', 'aria-checked': checked })}
      className={cn(FLOATING_ITEM, danger && 'text-danger')}
    >
      <Row {...(download && { href: download, download: true })}>
        {Icon && <Icon className="opacity-70" />}
        <span className="min-w-0 flex-1">
          {children}
          {lock && <span className="block text-xs">{lock}</span>}
        </span>
        {checked && <Check className="size-3.5" />}
      </Row>
    </Radix.Item>
  );
}

export const MenuLabel = ({ children }: { children: ReactNode }) => (
  <Radix.Label className="truncate px-2 pt-1.5 pb-1 text-faint text-xs">{children}</Radix.Label>
);

export const MenuSeparator = () => <Radix.Separator className="-mx-1 my-1 h-px bg-line" />;

export function Popover({ trigger, align = 'start', className, children }: Props & { trigger: ReactElement }) {
  const id = useId();
  return (
    <RadixPopover.Root>
      <RadixPopover.Trigger asChild id={id}>
        {trigger}
      </RadixPopover.Trigger>
      <RadixPopover.Portal>
        <RadixPopover.Content
          aria-labelledby={id}
          align={align}
          sideOffset={4}
          collisionPadding={8}
          className={cn(FLOATING, 'w-72 p-3', className)}
        >
          {children}
        </RadixPopover.Content>
      </RadixPopover.Portal>
    </RadixPopover.Root>
  );
}
