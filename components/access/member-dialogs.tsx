import { useState } from 'react';
import type { Role } from '@/lib/domain/access/permissions';
import { type Item, useBase, useWrite } from '../api';
import { common, useMessages } from '../i18n';
import { Confirm, Field, FormDialog, Input, SecretDialog, toast } from '../ui';
import { EmailField } from './login-form';
import { messages } from './messages';
import { RoleChoice } from './roles';

export type Member = Item<'GET /members'>;
type Props = { member: Member; onClose(): void };

export function InviteLink({ name, link, onClose }: { name: string; link: string; onClose(): void }) {
  const t = useMessages(messages);
  return <SecretDialog title={t.linkTitle(name)} description={t.linkHint} secret={link} onClose={onClose} />;
}

export function InviteMember({ onClose }: { onClose(): void }) {
  const t = useMessages(messages);
  const [name, setName] = useState('');
  const [email, setEmail] = useState('');
  const [roles, setRoles] = useState<Role[]>(['business']);
  const add = useWrite('POST /members', {
    quiet: true,
    onSuccess(member) {
      if (member.inviteLink) return;
      toast.success(t.added(member.name));
      onClose();
    },
  });
  if (add.data?.inviteLink) return <InviteLink name={add.data.name} link={add.data.inviteLink} onClose={onClose} />;
  return (
    <FormDialog
      title={t.inviteTitle}
      action={t.createLink}
      write={add}
      disabled={roles.length === 0}
      onSubmit={() => add.mutate({ name, email, roles })}
      onClose={onClose}
    >
      <div className="grid gap-4 sm:grid-cols-2">
        <Field label={t.name}>
          <Input required maxLength={100} value={name} onValue={setName} />
        </Field>
        <EmailField autoComplete="off" value={email} onValue={setEmail} />
      </div>
      <RoleChoice value={roles} onValue={setRoles} />
    </FormDialog>
  );
}

export function ChangeRoles({ member, onClose }: Props) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const [roles, setRoles] = useState(member.roles);
  const base = useBase({ roles: member.roles });
  const change = useWrite('PATCH /members/{id}', { quiet: true, success: c.saved, onSuccess: onClose });
  return (
    <FormDialog
      title={t.rolesOf(member.name)}
      action={c.save}
      write={change}
      disabled={roles.length === 0}
      onSubmit={() => change.mutate({ id: member.id, roles, base })}
      onClose={onClose}
    >
      <RoleChoice value={roles} onValue={setRoles} />
    </FormDialog>
  );
}

export function RemoveMember({ member, onClose }: Props) {
  const t = useMessages(messages);
  const c = useMessages(common);
  const remove = useWrite('DELETE /members/{id}', { quiet: true, onSuccess: onClose });
  return (
    <Confirm
      danger
      title={t.removeTitle(member.name)}
      description={t.removeHint}
      action={c.remove}
      write={remove}
      onConfirm={() => remove.mutate({ id: member.id })}
      onClose={onClose}
    />
  );
}
