import { type ReactNode, useEffect, useState } from 'react';
import { useMessages } from '../i18n';
import { FormField, TextInput } from '../ui';
import { Logo } from '../ui/logo';
import { Switches } from '../ui/switches';
import { accessMessages } from './messages';

type Props = { title: string; intro?: string; onSubmit(): void; children: ReactNode };

/** The frame of the pages that come before signing in. */
export function LoginForm({ title, intro, onSubmit, children }: Props) {
  // The server draws this form. What was typed or sent before its scripts had loaded would be lost.
  const [isReady, setReady] = useState(false);
  useEffect(() => setReady(true), []);
  return (
    <div className="flex min-h-dvh flex-col bg-canvas">
      <title>{title}</title>
      <header className="flex items-center justify-between p-4 sm:px-6">
        <Logo />
        <Switches />
      </header>
      <main className="m-auto w-full max-w-md px-4 pb-24">
        <form
          method="post"
          className="flex flex-col gap-4 rounded-xl border bg-surface p-6 shadow-control sm:p-8 [&_input]:h-9"
          onSubmit={(event) => {
            event.preventDefault();
            onSubmit();
          }}
        >
          <div className="mb-1">
            <h1 className="font-semibold text-xl tracking-tight">{title}</h1>
            {intro && <p className="mt-1 text-muted">{intro}</p>}
          </div>
          <fieldset disabled={!isReady} className="contents">
            {children}
          </fieldset>
        </form>
      </main>
    </div>
  );
}

export function NewPassword({ label, ...props }: { label: string; value: string; onValue(value: string): void }) {
  const t = useMessages(accessMessages);
  return (
    <FormField label={label} hint={t.passwordRule}>
      <TextInput type="password" autoComplete="new-password" required minLength={8} maxLength={256} {...props} />
    </FormField>
  );
}

export function EmailField(props: { value: string; onValue?(value: string): void; autoComplete?: string }) {
  const t = useMessages(accessMessages);
  // Not type="email": browsers refuse or rewrite addresses in other scripts.
  return (
    <FormField label={t.email}>
      <TextInput
        inputMode="email"
        autoComplete="username"
        autoCapitalize="none"
        spellCheck={false}
        required
        readOnly={!props.onValue}
        {...props}
      />
    </FormField>
  );
}
