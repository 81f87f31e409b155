import type { ReactNode } from 'react';
import { cn } from './cn';

type Heading = { title?: ReactNode; description?: ReactNode; actions?: ReactNode };
type Props = Heading & { className?: string; children?: ReactNode };

function Header({ title, description, actions, className }: Props) {
  if (!title && !actions) return null;
  return (
    <header className={cn('flex flex-wrap items-center justify-between gap-x-4 gap-y-2', className)}>
      <div className="min-w-0 flex-1 basis-40">
        <h2 className="flex flex-wrap items-center gap-2 font-semibold">{title}</h2>
        {description && <p className="text-muted">{description}</p>}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </header>
  );
}

/** `flush` drops the padding, for a list or a table that runs to the edges. */
export function Card({ flush, className, children, ...heading }: Props & { flush?: boolean }) {
  return (
    <section
      className={cn(
        'flex min-w-0 flex-col rounded-lg border bg-surface',
        flush ? 'overflow-hidden' : 'gap-3 p-4',
        className,
      )}
    >
      <Header {...heading} className={cn(flush && 'border-b px-4 py-3')} />
      {children}
    </section>
  );
}

/** A heading over content, without a box. */
export function Section({ className, children, ...heading }: Props) {
  return (
    <section className={cn('flex min-w-0 flex-col gap-3', className)}>
      <Header {...heading} />
      {children}
    </section>
  );
}

/** Labels with their values. */
export function Facts({ items, className }: { items: [label: string, value: ReactNode][]; className?: string }) {
  return (
    <dl className={cn('grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-6 gap-y-2', className)}>
      {items.map(([label, value]) => (
        <div key={label} className="contents">
          <dt className="text-muted">{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
