'use client';

import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { logInAndOpen } from '@/components/access/login-calls';
import { EmailField, Entrance } from '@/components/access/login-form';
import { messages } from '@/components/access/messages';
import { useRead, useUrlState } from '../api';
import { useDemo } from '../demo/use-demo';
import { Welcome } from '../demo/welcome';
import { useLocale, useMessages } from '../i18n';
import { Button, Callout, Field, Input, ProblemNote } from '../ui';
import { SingleSignOn, useRefusal } from './single-sign-on';

export function LoginPage() {
  const t = useMessages(messages);
  const locale = useLocale();
  const [{ next }] = useUrlState({ next: '/' });
  const refusal = useRefusal();
  const [email, setEmail] = useState(refusal?.linkTo ?? '');
  const link = email === refusal?.linkTo;
  const [password, setPassword] = useState('');
  const setup = useRead('GET /setup', {});
  const login = useMutation({ mutationFn: () => logInAndOpen({ email, password, link }, locale, next) });
  const demo = useDemo();
  const [byPassword, setByPassword] = useState(false);
  if (demo && !byPassword)
    return <Welcome accounts={demo.accounts} next={next} onPassword={() => setByPassword(true)} />;
  return (
    <Entrance title={t.signInTitle} intro={t.tagline} onSubmit={login.mutate}>
      {setup.data?.needed && (
        <Callout tone="accent" title={t.needsSetup}>
          {t.needsSetupFix}
        </Callout>
      )}
      {refusal && (
        <Callout tone="danger" title={refusal.cause} className="wrap-anywhere">
          {refusal.fix}
        </Callout>
      )}
      <EmailField value={email} onValue={setEmail} />
      <Field label={t.password}>
        <Input type="password" autoComplete="current-password" required value={password} onValue={setPassword} />
      </Field>
      <ProblemNote error={login.error} />
      <Button type="submit" variant="primary" size="lg" loading={login.isPending || login.isSuccess}>
        {link ? t.signInAndLink : t.signIn}
      </Button>
      <SingleSignOn next={next} />
      <p className="text-center text-faint text-xs">{t.forgot}</p>
    </Entrance>
  );
}
