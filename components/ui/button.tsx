import { LoaderCircle, Lock, type LucideIcon } from 'lucide-react';
import Link from 'next/link';
import { type ComponentProps, use } from 'react';
import { toast } from 'sonner';
import { may, PERMISSIONS, type Permission, ROLE_NAMES } from '@/lib/domain/access/permissions';
import { Session } from '../api/session';
import { LOCALE_FORMATS, useLocale } from '../i18n';
import { cn } from './cn';
import { Tooltip } from './tooltip';

const VARIANTS = {
  primary: 'bg-accent text-white shadow-control hover:bg-accent/90',
  secondary: 'border border-line-strong bg-raised shadow-control hover:bg-hover',
  ghost: 'text-muted hover:bg-hover hover:text-ink',
  danger: 'border border-danger/30 bg-danger-soft text-danger hover:border-danger/60',
};
const SIZES = { sm: 'h-7 gap-1 px-2 text-xs [&>svg]:size-3.5', md: 'h-8 gap-1.5 px-3', lg: 'h-10 gap-2 px-4' };

type Appearance = { variant?: keyof typeof VARIANTS; size?: keyof typeof SIZES; icon?: LucideIcon; className?: string };

const classesOf = ({ variant = 'secondary', size = 'md', className }: Appearance) =>
  cn(
    'inline-flex shrink-0 select-none items-center justify-center whitespace-nowrap rounded-md font-medium transition-colors disabled:pointer-events-none disabled:opacity-50 aria-disabled:cursor-not-allowed aria-disabled:opacity-60',
    VARIANTS[variant],
    SIZES[size],
    className,
  );

/** Who can do it, when the reader cannot. */
export function useLock(permission: Permission | undefined): string | undefined {
  const me = use(Session);
  const locale = useLocale();
  if (!permission || !me || may(me, permission)) return;
  const names = PERMISSIONS[permission].roles.map((role) => ROLE_NAMES[role][locale]);
  const roles = LOCALE_FORMATS[locale].list(names, 'disjunction');
  return { en: `This needs the role ${roles}.`, zh: `此操作需要${roles}角色。` }[locale];
}

export const Spinner = ({ className }: { className?: string }) => (
  <LoaderCircle aria-hidden className={cn('animate-spin', className)} />
);

type ButtonProps = ComponentProps<'button'> &
  Appearance & {
    loading?: boolean;
    /** Locks the button for those who lack it. */
    permission?: Permission;
    tooltip?: string;
  };

export function Button(props: ButtonProps) {
  const { variant, size, icon: Icon, className, loading, permission, tooltip, children, ...rest } = props;
  const lock = useLock(permission);
  return (
    <Tooltip content={lock || tooltip}>
      <button
        type="button"
        {...rest}
        disabled={!lock && (rest.disabled || loading)}
        aria-busy={loading}
        // Still focusable and clickable, so that a keyboard or a finger can learn the reason too.
        {...(lock && { type: 'button', 'aria-disabled': true, onClick: () => toast(lock), onPointerDown: undefined })}
        className={classesOf({ variant: lock && variant !== 'ghost' ? 'secondary' : variant, size, className })}
      >
        {loading ? <Spinner /> : lock && children ? <Lock /> : Icon && <Icon />}
        {children}
      </button>
    </Tooltip>
  );
}

export function IconButton({ label, className, ...props }: ButtonProps & { label: string; icon: LucideIcon }) {
  return (
    <Button
      variant="ghost"
      aria-label={label}
      tooltip={label}
      {...props}
      className={cn('aspect-square px-0', className)}
    />
  );
}

/** A link that looks like a button. With `download`, it fetches a file. */
export function LinkButton(props: ComponentProps<'a'> & Appearance & { href: string }) {
  const { variant, size, icon: Icon, className, children, ...rest } = props;
  const Anchor = rest.download ? 'a' : Link;
  return (
    <Anchor {...rest} className={classesOf({ variant, size, className })}>
      {Icon && <Icon />}
      {children}
    </Anchor>
  );
}
