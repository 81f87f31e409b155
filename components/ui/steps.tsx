import { Check, type LucideIcon, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { cn } from './cn';
import { type ColorTone, TONE_CLASSES } from './tone';

export type StepItem = { label: string; state: 'done' | 'current' | 'todo' | 'failed'; detail?: ReactNode };

const MARKS = {
  done: 'bg-accent text-white',
  current: 'border border-accent bg-accent-soft text-accent-ink ring-3 ring-accent/15',
  todo: 'border border-line-strong text-faint',
  failed: 'border border-danger/40 bg-danger-soft text-danger',
};

/** Stages in order: across on a wide screen, unless `vertical`. */
export function Steps({ steps, vertical, className }: { steps: StepItem[]; vertical?: boolean; className?: string }) {
  const across = (classes: string) => !vertical && classes;
  return (
    <ol className={cn('flex flex-col', across('sm:flex-row'), className)}>
      {steps.map(({ label, state, detail }, index) => (
        <li
          key={label}
          aria-current={state === 'current' && 'step'}
          className={cn('group flex min-w-0 gap-3', across('sm:flex-1 sm:flex-col sm:gap-2'))}
        >
          <div className={cn('flex flex-col items-center', across('sm:flex-row'))}>
            <span
              className={cn('grid size-5.5 shrink-0 place-items-center rounded-full font-medium text-xs', MARKS[state])}
            >
              {state === 'done' ? (
                <Check className="size-3 stroke-3" />
              ) : state === 'failed' ? (
                <X className="size-3 stroke-3" />
              ) : (
                index + 1
              )}
            </span>
            <span
              className={cn(
                'm-1 min-h-px min-w-px flex-1 group-last:hidden',
                state === 'done' ? 'bg-accent/50' : 'bg-line',
              )}
            />
          </div>
          <div className={cn('min-w-0 flex-1 pb-4 group-last:pb-0', across('sm:pr-3 sm:pb-0'))}>
            <p className={cn('font-medium', state === 'todo' && 'text-muted')}>{label}</p>
            {detail && <div className={cn('text-muted', across('text-xs'))}>{detail}</div>}
          </div>
        </li>
      ))}
    </ol>
  );
}

type TimelineItem = {
  key: string | number;
  title: ReactNode;
  aside?: ReactNode;
  detail?: ReactNode;
  icon?: LucideIcon;
  tone?: ColorTone;
};

/** What happened, in order. */
export function Timeline({ items }: { items: TimelineItem[] }) {
  return (
    <ol>
      {items.map(({ key, title, aside, detail, icon: Icon, tone = 'neutral' }) => (
        <li key={key} className="group flex gap-3">
          <div className="flex flex-col items-center">
            <span
              className={cn(
                'grid size-5.5 place-items-center rounded-full',
                Icon && TONE_CLASSES[tone].soft,
                TONE_CLASSES[tone].text,
              )}
            >
              {Icon ? (
                <Icon className="size-3" />
              ) : (
                <span className={cn('size-1.5 rounded-full', TONE_CLASSES[tone].solid)} />
              )}
            </span>
            <span className="my-0.5 w-px flex-1 bg-line group-last:hidden" />
          </div>
          <div className="min-w-0 flex-1 pb-4 group-last:pb-0">
            <div className="flex items-baseline justify-between gap-3">
              <div className="min-w-0">{title}</div>
              {aside && <div className="shrink-0 text-faint text-xs">{aside}</div>}
            </div>
            {detail && <div className="mt-0.5 text-muted">{detail}</div>}
          </div>
        </li>
      ))}
    </ol>
  );
}
