'use client';

import { useState } from 'react';
import { logInAndOpen } from '../access/login-calls';
import { EmailField, LoginForm, NewPassword } from '../access/login-form';
import { accessMessages } from '../access/messages';
import { useRead, useUrlState, useWrite } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Button, LinkButton, ProblemNote, Skeleton } from '../ui';

export function JoinPage() {
  const t = useMessages(accessMessages);
  const locale = useLocale();
  // A link cut short of its token is refused like any other wrong one.
  const [{ token }] = useUrlState({ token: 'missing' });
  const [password, setPassword] = useState('');
  const { data: invited, error } = useRead('GET /invites/{token}', { token });
  const join = useWrite('POST /invites/{token}', {
    quiet: true,
    refresh: false,
    onSuccess: ({ email }) => logInAndOpen({ email, password }, locale),
  });
  return (
    <LoginForm
      title={t.joinTitle}
      intro={invited && t.welcome(invited.name)}
      onSubmit={() => join.mutate({ token, password })}
    >
      {invited ? (
        <>
          <EmailField value={invited.email} />
          <NewPassword label={t.password} value={password} onValue={setPassword} />
          <p className="text-muted text-xs">{t.samePassword}</p>
          <ProblemNote error={join.error} />
          <Button type="submit" variant="primary" size="lg" loading={join.isPending || join.isSuccess}>
            {t.join}
          </Button>
        </>
      ) : error ? (
        <>
          <ProblemNote error={error} />
          <LinkButton href="/login" size="lg">
            {t.signIn}
          </LinkButton>
        </>
      ) : (
        <Skeleton lines={4} />
      )}
    </LoginForm>
  );
}
