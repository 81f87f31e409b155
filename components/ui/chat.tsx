import type { ReactNode } from 'react';
import { cn } from './cn';

const BUBBLES = {
  customer: 'rounded-br-sm bg-accent-soft',
  bot: 'rounded-bl-sm bg-hover',
  note: 'w-full rounded-lg border border-line-strong border-dashed text-muted',
};

type Props = {
  from: keyof typeof BUBBLES;
  label?: ReactNode;
  footer?: ReactNode;
  className?: string;
  children: ReactNode;
};

/** A `note` is what neither side said: an instruction, a reference or a tool's result. */
export function Bubble({ from, label, footer, className, children }: Props) {
  return (
    <div
      className={cn(
        'flex min-w-0 flex-col gap-1',
        from === 'customer' ? 'items-end pl-8' : 'items-start',
        from === 'bot' && 'pr-8',
      )}
    >
      {label && <div className="px-1 text-faint text-xs">{label}</div>}
      <div
        className={cn('wrap-anywhere max-w-full whitespace-pre-wrap rounded-2xl px-3.5 py-2', BUBBLES[from], className)}
      >
        {children}
      </div>
      {footer && <div className="flex flex-wrap items-center gap-1.5 px-1 text-faint text-xs">{footer}</div>}
    </div>
  );
}

export const ChatView = ({ className, children }: { className?: string; children: ReactNode }) => (
  <div role="log" className={cn('flex flex-col gap-3', className)}>
    {children}
  </div>
);
