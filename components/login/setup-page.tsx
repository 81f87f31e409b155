'use client';

import { useState } from 'react';
import { logInAndOpen } from '../access/login-calls';
import { EmailField, LoginForm, NewPassword } from '../access/login-form';
import { accessMessages } from '../access/messages';
import { useRead, useUrlState, useWrite } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Button, Callout, FormField, LinkButton, ProblemNote, RadioCards, TextInput } from '../ui';

export function SetupPage() {
  const t = useMessages(accessMessages);
  const locale = useLocale();
  const [{ token }] = useUrlState({ token: '' });
  const [name, setName] = useState('');
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const [who, setWho] = useState<'team' | 'justMe'>('team');
  const done = useRead('GET /setup', {}).data?.needed === false;
  const setup = useWrite('POST /setup', {
    quiet: true,
    refresh: false,
    onSuccess: (_, account) => logInAndOpen(account, locale),
  });
  const submit = () => setup.mutate({ token, name, email, password, justMe: who === 'justMe' });

  if (done || !token) {
    return (
      <LoginForm title={t.setupTitle} onSubmit={submit}>
        <Callout>{done ? t.setupDone : t.needsSetupFix}</Callout>
        {done && (
          <LinkButton href="/login" variant="primary" size="lg">
            {t.signIn}
          </LinkButton>
        )}
      </LoginForm>
    );
  }
  return (
    <LoginForm title={t.setupTitle} intro={t.setupIntro} onSubmit={submit}>
      <FormField label={t.name}>
        <TextInput autoComplete="name" required maxLength={100} value={name} onValue={setName} />
      </FormField>
      <EmailField value={email} onValue={setEmail} />
      <NewPassword label={t.password} value={password} onValue={setPassword} />
      <FormField label={t.who}>
        <RadioCards
          label={t.who}
          value={who}
          onValue={setWho}
          options={[
            { value: 'team', label: t.team, hint: t.teamHint },
            { value: 'justMe', label: t.justMe, hint: t.justMeHint },
          ]}
        />
      </FormField>
      <ProblemNote error={setup.error} />
      <Button type="submit" variant="primary" size="lg" loading={setup.isPending || setup.isSuccess}>
        {t.createAdmin}
      </Button>
    </LoginForm>
  );
}
