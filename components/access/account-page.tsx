'use client';

import { useState } from 'react';
import { useMe, useWrite } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Card, DialogButton, Facts, FormDialog, FormField, PageLayout, TextInput, toast } from '../ui';
import { submitLogin } from './login-calls';
import { NewPassword } from './login-form';
import { accessMessages } from './messages';
import { RoleBadges } from './roles';

function ChangePassword({ onClose }: { onClose(): void }) {
  const t = useMessages(accessMessages);
  const locale = useLocale();
  const [current, setCurrent] = useState('');
  const [password, setPassword] = useState('');
  const change = useWrite('POST /me/password', {
    quiet: true,
    async onSuccess({ email }) {
      // The change ends every session, this one too.
      await submitLogin({ email, password }, locale);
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
      <FormField label={t.currentPassword}>
        <TextInput type="password" autoComplete="current-password" required value={current} onValue={setCurrent} />
      </FormField>
      <NewPassword label={t.newPassword} value={password} onValue={setPassword} />
    </FormDialog>
  );
}

export function AccountPage() {
  const t = useMessages(accessMessages);
  const me = useMe();
  return (
    <PageLayout title={t.account}>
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
        actions={<DialogButton dialog={(close) => <ChangePassword onClose={close} />}>{t.changePassword}</DialogButton>}
      />
    </PageLayout>
  );
}
