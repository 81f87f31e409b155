import { ChevronLeft } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { cn } from './cn';

type Props = {
  title: string;
  description?: ReactNode;
  /** Beside the title. */
  badges?: ReactNode;
  actions?: ReactNode;
  back?: { href: string; label: string };
};

export function PageHeader({ title, description, badges, actions, back }: Props) {
  return (
    <header>
      <title>{`${title} · Reins`}</title>
      {back && (
        <Link href={back.href} className="mb-1.5 -ml-1 inline-flex items-center gap-0.5 text-muted hover:text-ink">
          <ChevronLeft />
          {back.label}
        </Link>
      )}
      <div className="flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
        <div className="min-w-0 flex-1 basis-64">
          <div className="flex min-h-8 flex-wrap items-center gap-x-2.5 gap-y-1">
            <h1 className="min-w-0 font-semibold text-xl tracking-tight">{title}</h1>
            {badges}
          </div>
          {description && <div className="mt-0.5 max-w-3xl text-muted">{description}</div>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
      </div>
    </header>
  );
}

/** A screen: its header, margins and rhythm. `wide` is for editors and grids. */
export function PageLayout({ wide, children, ...header }: Props & { wide?: boolean; children?: ReactNode }) {
  return (
    <div
      className={cn('mx-auto flex w-full min-w-0 flex-col gap-5 px-4 pt-5 pb-16 md:px-8 md:pt-7', !wide && 'max-w-6xl')}
    >
      <PageHeader {...header} />
      {children}
    </div>
  );
}

/** Search and filters, above a table. */
export const Toolbar = ({ className, children }: { className?: string; children: ReactNode }) => (
  <div className={cn('flex flex-wrap items-center gap-2', className)}>{children}</div>
);
