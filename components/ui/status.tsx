import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useMessages } from '../i18n';
import { Spinner } from './button';
import { Card } from './card';
import { cn } from './cn';
import { type ColorTone, TONE_CLASSES } from './tone';

type EmptyProps = {
  icon?: LucideIcon;
  title: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  className?: string;
};

export function EmptyState({ icon: Icon, title, description, actions, className }: EmptyProps) {
  return (
    <div className={cn('flex flex-col items-center px-6 py-12 text-center', className)}>
      {Icon && (
        <span className="mb-3 grid size-10 place-items-center rounded-lg border bg-subtle text-muted">
          <Icon className="size-5" />
        </span>
      )}
      <p className="font-medium">{title}</p>
      {description && <div className="mt-1 max-w-sm text-balance text-muted">{description}</div>}
      {actions && <div className="mt-4 flex flex-wrap justify-center gap-2">{actions}</div>}
    </div>
  );
}

/** An empty state in place of a whole card or table. */
export const EmptyCard = (props: EmptyProps) => (
  <Card>
    <EmptyState {...props} />
  </Card>
);

const LINE_WIDTHS = ['w-2/5', 'w-4/5', 'w-3/5', 'w-2/3', 'w-1/2', 'w-3/4'];
const PLACEHOLDER = 'h-4 animate-pulse rounded-md bg-hover';

/** One block, sized by its class, or up to six lines. */
export function Skeleton({ lines, className }: { lines?: number; className?: string }) {
  const t = useMessages();
  return (
    <div role="status" aria-label={t.loading} className={cn(lines ? 'flex flex-col gap-3' : PLACEHOLDER, className)}>
      {LINE_WIDTHS.slice(0, lines ?? 0).map((width) => (
        <div key={width} className={cn(PLACEHOLDER, width)} />
      ))}
    </div>
  );
}

type ProgressProps = { value?: number; label: string; tone?: ColorTone; className?: string };

/** `value` is a fraction. Without one, the bar only shows that work is going on. */
export function Progress({ value, label, tone = 'accent', className }: ProgressProps) {
  const percent = value === undefined ? undefined : Math.min(100, Math.max(0, value * 100 || 0));
  return (
    <div
      role="progressbar"
      aria-label={label}
      aria-valuenow={percent && Math.round(percent)}
      className={cn('h-1.5 overflow-hidden rounded-full bg-hover', className)}
    >
      <div
        className={cn(
          'h-full rounded-full transition-[width] duration-300',
          TONE_CLASSES[tone].solid,
          percent === undefined && 'animate-pulse',
        )}
        style={{ width: `${percent ?? 100}%` }}
      />
    </div>
  );
}

/** A bar with its label in view. */
export const ProgressNote = ({ className, ...bar }: ProgressProps) => (
  <div className={cn('flex flex-col gap-2 py-8', className)}>
    <p className="text-muted">{bar.label}</p>
    <Progress {...bar} />
  </div>
);

type StatProps = { label: ReactNode; value: ReactNode; hint?: ReactNode; tone?: ColorTone };

export function Stat({ label, value, hint, tone }: StatProps) {
  return (
    <div className="min-w-0">
      <div className="text-muted text-xs">{label}</div>
      <div className={cn('mt-0.5 font-semibold text-2xl tabular-nums tracking-tight', tone && TONE_CLASSES[tone].text)}>
        {value}
      </div>
      {hint && <div className="text-faint text-xs">{hint}</div>}
    </div>
  );
}

/** For something that happens elsewhere, and that the page will notice. */
export const Waiting = ({ children }: { children: ReactNode }) => (
  <p role="status" className="flex items-center gap-2 rounded-lg border border-line-strong border-dashed px-3.5 py-4">
    <Spinner />
    {children}
  </p>
);
