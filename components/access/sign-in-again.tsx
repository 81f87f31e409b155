import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocale, useMessages } from '../i18n';
import { Field, FormDialog, Input } from '../ui';
import { logIn, openLogin } from './login-calls';
import { messages } from './messages';

/** Over the page rather than instead of it, so that a session that ends takes no unsaved edit with it. */
export function SignInAgain({ email }: { email: string }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const queries = useQueryClient();
  const [password, setPassword] = useState('');
  const login = useMutation({
    mutationFn: () => logIn({ email, password }, locale),
    onSuccess: () => queries.invalidateQueries(),
  });
  return (
    <FormDialog
      title={t.signedOut}
      description={t.signedOutHint}
      action={t.signIn}
      write={login}
      onSubmit={login.mutate}
      onClose={openLogin}
    >
      <Field label={t.password} hint={email}>
        <Input type="password" autoComplete="current-password" required value={password} onValue={setPassword} />
      </Field>
    </FormDialog>
  );
}
