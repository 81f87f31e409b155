'use client';

import { useState } from 'react';
import { useMe, useWrite } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Button, Card, Facts, Field, FormDialog, Input, Page, toast } from '../ui';
import { logIn } from './login-calls';
import { NewPassword } from './login-form';
import { messages } from './messages';
import { RoleBadges } from './roles';

function ChangePassword({ onClose }: { onClose(): void }) {
  const t = useMessages(messages);
  const locale = useLocale();
  const [current, setCurrent] = useState('');
  const [password, setPassword] = useState('');
  const change = useWrite('POST /me/password', {
    quiet: true,
    async onSuccess({ email }) {
      // The change ends every session, this one too.
      await logIn({ email, password }, locale);
      toast.success(t.passwordChanged);
      onClose();
    },
  });
  return (
    <FormDialog
      title={t.changePassword}
      description={t.changePasswordHint}
      action={t.changePassword}
      write={change}
      onSubmit={() => change.mutate({ current, password })}
      onClose={onClose}
    >
      <Field label={t.currentPassword}>
        <Input type="password" autoComplete="current-password" required value={current} onValue={setCurrent} />
      </Field>
      <NewPassword label={t.newPassword} value={password} onValue={setPassword} />
    </FormDialog>
  );
}

export function AccountPage() {
  const t = useMessages(messages);
  const me = useMe();
  const [changing, setChanging] = useState(false);
  return (
    <Page title={t.account}>
      <Card>
        <Facts
          items={[
            [t.name, me.name],
            [t.email, me.email],
            [t.roles, <RoleBadges key="roles" roles={me.roles} />],
          ]}
        />
      </Card>
      <Card
        title={t.password}
        description={t.changePasswordHint}
        actions={<Button onClick={() => setChanging(true)}>{t.changePassword}</Button>}
      />
      {changing && <ChangePassword onClose={() => setChanging(false)} />}
    </Page>
  );
}
