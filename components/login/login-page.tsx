'use client';

import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { logInAndOpen } from '../access/login-calls';
import { EmailField, LoginForm } from '../access/login-form';
import { accessMessages } from '../access/messages';
import { useRead, useUrlState } from '../api';
import { useDemo } from '../demo/use-demo';
import { DemoWelcome } from '../demo/welcome';
import { useLocale, useMessages } from '../i18n';
import { Button, Callout, FormField, ProblemNote, TextInput } from '../ui';
import { SingleSignOn, useRefusal } from './single-sign-on';

export function LoginPage() {
  const t = useMessages(accessMessages);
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
    return <DemoWelcome accounts={demo.accounts} next={next} onPassword={() => setByPassword(true)} />;
  return (
    <LoginForm title={t.signInTitle} intro={t.tagline} onSubmit={login.mutate}>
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
      <FormField label={t.password}>
        <TextInput type="password" autoComplete="current-password" required value={password} onValue={setPassword} />
      </FormField>
      <ProblemNote error={login.error} />
      <Button type="submit" variant="primary" size="lg" loading={login.isPending || login.isSuccess}>
        {link ? t.signInAndLink : t.signIn}
      </Button>
      <SingleSignOn next={next} />
      <p className="text-center text-faint text-xs">{t.forgot}</p>
    </LoginForm>
  );
}
