import { createContext, type ReactNode, use, useId } from 'react';
import { useMessages } from '../i18n';
import { cn } from './cn';

const Control = createContext<{ id?: string; 'aria-describedby'?: string; 'aria-invalid'?: boolean }>({});

/** What ties a control to the Field around it. */
export const useField = () => use(Control);

/** Gives the control of each of a form's texts its `value` and `onValue`. */
export const bindFields =
  <Form extends Record<string, string>>(form: Form, onChange: (form: Form) => void) =>
  (field: keyof Form) => ({
    value: form[field] as string,
    onValue: (value: string) => onChange({ ...form, [field]: value }),
  });

export const CONTROL =
  'w-full min-w-0 rounded-md border border-line-strong bg-surface px-2.5 shadow-control outline-none transition-shadow placeholder:text-faint focus-visible:border-accent focus-visible:ring-3 focus-visible:ring-accent/15 disabled:bg-subtle disabled:text-muted aria-invalid:border-danger max-sm:text-[16px]';

type Props = {
  label: ReactNode;
  hint?: ReactNode;
  error?: ReactNode;
  optional?: boolean;
  className?: string;
  children: ReactNode;
};

export function FormField({ label, hint, error, optional, className, children }: Props) {
  const id = useId();
  const t = useMessages();
  const note = error || hint;
  return (
    <div className={cn('flex min-w-0 flex-col gap-1.5', className)}>
      <div className="flex items-baseline gap-1.5">
        <label htmlFor={id} className="font-medium">
          {label}
        </label>
        {optional && <span className="text-faint text-xs">{t.optional}</span>}
      </div>
      <Control value={{ id, 'aria-describedby': note ? `${id}-note` : undefined, 'aria-invalid': Boolean(error) }}>
        {children}
      </Control>
      {note && (
        <p id={`${id}-note`} className={cn('text-xs', error ? 'text-danger' : 'text-faint')}>
          {note}
        </p>
      )}
    </div>
  );
}
