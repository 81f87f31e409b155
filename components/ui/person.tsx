import type { ReactNode } from 'react';
import { cn } from './cn';
import { CHART_COLORS } from './tone';

export function Avatar({ name, className }: { name: string; className?: string }) {
  const letters = [...name.trim()];
  const color = CHART_COLORS[letters.reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % CHART_COLORS.length];
  return (
    <span
      aria-hidden
      data-initial={letters[0]?.toUpperCase()}
      style={{ background: `color-mix(in srgb, ${color} 22%, transparent)` }}
      className={cn(
        'grid size-5 shrink-0 place-items-center rounded-full font-medium text-[10px] text-ink leading-none before:content-[attr(data-initial)]',
        className,
      )}
    />
  );
}

export function PersonView({ name, detail }: { name: string; detail?: ReactNode }) {
  return (
    <span className={cn('inline-flex min-w-0 max-w-full items-center align-top', detail ? 'gap-2.5' : 'gap-1.5')}>
      <Avatar name={name} className={cn(detail && 'size-7 text-xs')} />
      <span className="min-w-0 text-left">
        <span className={cn('block truncate', detail && 'font-medium')}>{name}</span>
        {detail && <span className="block truncate text-faint text-xs">{detail}</span>}
      </span>
    </span>
  );
}
