import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';
import { cn } from './cn';
import { type ColorTone, TONE_CLASSES } from './tone';

type Props = ComponentProps<'span'> & { tone?: ColorTone; dot?: boolean; icon?: LucideIcon };

export function Badge({ tone = 'neutral', dot, icon: Icon, className, children, ...props }: Props) {
  const { soft, text, solid } = TONE_CLASSES[tone];
  return (
    <span
      {...props}
      className={cn(
        'inline-flex h-5 w-fit max-w-full shrink-0 items-center gap-1.5 whitespace-nowrap rounded-md px-1.5 font-medium text-xs',
        soft,
        text,
        className,
      )}
    >
      {dot && <span className={cn('size-1.5 shrink-0 rounded-full', solid)} />}
      {Icon && <Icon className="size-3" />}
      <span className="truncate">{children}</span>
    </span>
  );
}

export const Kbd = ({ children }: { children: string }) => (
  <kbd className="rounded border bg-subtle px-1 font-sans text-[11px] text-faint leading-4">{children}</kbd>
);
