'use client';

import { useState } from 'react';
import { logInAndOpen } from '@/components/access/login-calls';
import { EmailField, Entrance, NewPassword } from '@/components/access/login-form';
import { messages } from '@/components/access/messages';
import { useRead, useUrlState, useWrite } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Button, Callout, Field, Input, LinkButton, ProblemNote, RadioCards } from '../ui';

export function SetupPage() {
  const t = useMessages(messages);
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
      <Entrance title={t.setupTitle} onSubmit={submit}>
        <Callout>{done ? t.setupDone : t.needsSetupFix}</Callout>
        {done && (
          <LinkButton href="/login" variant="primary" size="lg">
            {t.signIn}
          </LinkButton>
        )}
      </Entrance>
    );
  }
  return (
    <Entrance title={t.setupTitle} intro={t.setupIntro} onSubmit={submit}>
      <Field label={t.name}>
        <Input autoComplete="name" required maxLength={100} value={name} onValue={setName} />
      </Field>
      <EmailField value={email} onValue={setEmail} />
      <NewPassword label={t.password} value={password} onValue={setPassword} />
      <Field label={t.who}>
        <RadioCards
          label={t.who}
          value={who}
          onValue={setWho}
          options={[
            { value: 'team', label: t.team, hint: t.teamHint },
            { value: 'justMe', label: t.justMe, hint: t.justMeHint },
          ]}
        />
      </Field>
      <ProblemNote error={setup.error} />
      <Button type="submit" variant="primary" size="lg" loading={setup.isPending || setup.isSuccess}>
        {t.createAdmin}
      </Button>
    </Entrance>
  );
}
