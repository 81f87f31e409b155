import { CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { LinkButton } from './button';
import { cn } from './cn';
import { type ColorTone, TONE_CLASSES } from './tone';

const ICONS = { neutral: Info, accent: Info, ok: CircleCheck, warn: TriangleAlert, danger: CircleAlert };

type Props = {
  tone?: ColorTone;
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  /** An action that only leads to another page. */
  link?: { href: string; label: string };
  className?: string;
  children?: ReactNode;
};

export function Callout(props: Props) {
  const { tone = 'neutral', icon: Icon = ICONS[tone], title, link, className, children } = props;
  const action = link ? (
    <LinkButton size="sm" href={link.href}>
      {link.label}
    </LinkButton>
  ) : (
    props.action
  );
  return (
    <div
      role={tone === 'danger' ? 'alert' : 'note'}
      className={cn(
        'flex flex-wrap items-center gap-x-4 gap-y-2 rounded-lg border border-current/15 px-3.5 py-2.5',
        tone === 'neutral' ? 'bg-subtle' : TONE_CLASSES[tone].soft,
        TONE_CLASSES[tone].text,
        className,
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon className="h-lh" />
        <div className="min-w-0 flex-1 text-ink">
          {title && <p className="font-medium">{title}</p>}
          {children && <div className={cn(title && 'text-ink/75')}>{children}</div>}
        </div>
      </div>
      {action && <div className="flex flex-wrap items-center gap-2 text-ink">{action}</div>}
    </div>
  );
}
