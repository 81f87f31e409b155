import { Plus, X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ComponentProps, type FormEvent, type ReactNode, useMemo, useState } from 'react';
import { useMessages } from '../i18n';
import { Button } from './button';
import { cn } from './cn';
import { FormField } from './field';
import { Textarea } from './input';
import { ProblemNote } from './problem';
import { ChangedChoices, useEntered } from './unsaved';

export const OVERLAY = 'fixed inset-0 z-40 animate-appear bg-black/30 dark:bg-black/60';
const WIDTHS = { sm: 'max-w-sm', md: 'max-w-lg', lg: 'max-w-3xl', xl: 'max-w-5xl' };

type Props = {
  /** Open unless stated, so `{editing && <Dialog …>}` starts with fresh state each time. */
  open?: boolean;
  onClose(): void;
  title: ReactNode;
  description?: ReactNode;
  size?: keyof typeof WIDTHS;
  footer?: ReactNode;
  children?: ReactNode;
};

/** What has the focus. An item is gone once its menu closes, so the menu's button stands for it. */
function focusedControl() {
  const focused = globalThis.document?.activeElement as HTMLElement | null;
  const button = focused?.closest('[role=menu]')?.getAttribute('aria-labelledby');
  return button ? document.getElementById(button) : focused;
}

function Frame(props: Props & { className: string; onSubmit?(): void; isSaving?: boolean }) {
  const { open = true, onClose, title, description, size = 'md', footer, className, onSubmit, children } = props;
  const t = useMessages();
  const Body = onSubmit ? 'form' : 'div';
  const { leave, choices, listeners } = useEntered(props.isSaving ?? false);
  const opener = useMemo(() => (open ? focusedControl() : null), [open]);
  function submit(event: FormEvent) {
    event.preventDefault();
    // React bubbles through portals, into any form around this dialog.
    event.stopPropagation();
    onSubmit?.();
  }
  return (
    <Radix.Root open={open} onOpenChange={() => leave(onClose)}>
      <Radix.Portal>
        <Radix.Overlay className={OVERLAY} />
        <Radix.Content
          {...(!description && { 'aria-describedby': undefined })}
          {...listeners}
          onCloseAutoFocus={() => document.activeElement === document.body && opener?.focus({ preventScroll: true })}
          // A stray click must not throw away what was typed.
          onInteractOutside={(event) => onSubmit && event.preventDefault()}
          className={cn('fixed z-40 flex flex-col bg-surface shadow-float outline-none', WIDTHS[size], className)}
        >
          <header className="py-4 pr-12 pl-5">
            <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
            {description && <Radix.Description className="mt-1 text-muted">{description}</Radix.Description>}
          </header>
          <Body onSubmit={onSubmit && submit} className="flex min-h-0 flex-1 flex-col">
            <div className="flex min-h-0 flex-1 flex-col gap-4 overflow-y-auto px-5 pt-1 pb-5 *:shrink-0 empty:hidden">
              {/* Outside a form, a choice is a view, or is saved at once. */}
              <ChangedChoices value={onSubmit && choices}>{children}</ChangedChoices>
            </div>
            {footer && (
              <footer className="flex flex-wrap items-center justify-end gap-2 border-t px-5 py-3 max-sm:*:h-11 max-sm:*:grow">
                {footer}
              </footer>
            )}
          </Body>
          <Radix.Close asChild>
            <Button variant="ghost" icon={X} aria-label={t.close} className="absolute top-3 right-3 w-8 px-0" />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

const CENTRED = 'inset-x-3 top-[8dvh] mx-auto max-h-[84dvh] animate-appear rounded-xl border';

export const Dialog = (props: Props) => <Frame {...props} className={CENTRED} />;

export const SideSheet = (props: Props) => (
  <Frame {...props} className="inset-y-0 right-0 w-full animate-slide border-l" />
);

type FormProps = Omit<Props, 'footer'> & {
  /** The button's words. */
  action: string;
  onSubmit(): void;
  /** A `useWrite`, for its progress and its error. */
  write?: { isPending: boolean; error: Error | null };
  danger?: boolean;
  disabled?: boolean;
};

export function FormDialog({ action, write, danger, disabled, children, ...props }: FormProps) {
  const t = useMessages();
  const footer = (
    <>
      <Button onClick={props.onClose}>{t.cancel}</Button>
      <Button type="submit" variant={danger ? 'danger' : 'primary'} loading={write?.isPending} disabled={disabled}>
        {action}
      </Button>
    </>
  );
  return (
    <Frame {...props} footer={footer} className={CENTRED} isSaving={write?.isPending}>
      {children}
      <ProblemNote error={write?.error} />
    </Frame>
  );
}

type DialogButtonProps = ComponentProps<typeof Button> & { dialog(close: () => void): ReactNode };

/** A button that opens a dialog, with fresh state each time. */
export function DialogButton({ dialog, ...button }: DialogButtonProps) {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)} />
      {isOpen && dialog(() => setOpen(false))}
    </>
  );
}

/** A page's main button, which adds one more of what the page lists. */
export const AddButton = (props: DialogButtonProps) => <DialogButton variant="primary" icon={Plus} {...props} />;

type ConfirmProps = Omit<FormProps, 'onSubmit'> & { reason?: 'required' | 'optional'; onConfirm(reason: string): void };

export function Confirm({ reason: asked, onConfirm, disabled, children, ...props }: ConfirmProps) {
  const t = useMessages();
  const [reason, setReason] = useState('');
  return (
    <FormDialog
      {...props}
      disabled={disabled || (asked === 'required' && !reason.trim())}
      onSubmit={() => onConfirm(reason.trim())}
    >
      {children}
      {asked && (
        <FormField label={t.reason} optional={asked === 'optional'}>
          <Textarea rows={2} maxLength={1000} value={reason} onValue={setReason} />
        </FormField>
      )}
    </FormDialog>
  );
}
