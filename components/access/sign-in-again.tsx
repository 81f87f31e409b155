import { useMutation, useQueryClient } from '@tanstack/react-query';
import { useState } from 'react';
import { useLocale, useMessages } from '../i18n';
import { FormDialog, FormField, TextInput } from '../ui';
import { openLogin, submitLogin } from './login-calls';
import { accessMessages } from './messages';

/** Over the page rather than instead of it, so that a session that ends takes no unsaved edit with it. */
export function SignInAgain({ email }: { email: string }) {
  const t = useMessages(accessMessages);
  const locale = useLocale();
  const queries = useQueryClient();
  const [password, setPassword] = useState('');
  const login = useMutation({
    mutationFn: () => submitLogin({ email, password }, locale),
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
      <FormField label={t.password} hint={email}>
        <TextInput type="password" autoComplete="current-password" required value={password} onValue={setPassword} />
      </FormField>
    </FormDialog>
  );
}
