import { useState } from 'react';
import type { Role } from '@/lib/domain/access/permissions';
import { type Item, useBase, useWrite } from '../api';
import { useMessages } from '../i18n';
import { FormDialog, FormField, SecretDialog, TextInput, toast } from '../ui';
import { EmailField } from './login-form';
import { accessMessages } from './messages';
import { RoleChoice } from './roles';

export type MemberOutput = Item<'GET /members'>;
type Props = { member: MemberOutput; onClose(): void };

export function InviteLinkDialog({ name, link, onClose }: { name: string; link: string; onClose(): void }) {
  const t = useMessages(accessMessages);
  return <SecretDialog title={t.linkTitle(name)} description={t.linkHint} secret={link} onClose={onClose} />;
}

export function InviteMemberDialog({ onClose }: { onClose(): void }) {
  const t = useMessages(accessMessages);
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
  if (add.data?.inviteLink)
    return <InviteLinkDialog name={add.data.name} link={add.data.inviteLink} onClose={onClose} />;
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
        <FormField label={t.name}>
          <TextInput required maxLength={100} value={name} onValue={setName} />
        </FormField>
        <EmailField autoComplete="off" value={email} onValue={setEmail} />
      </div>
      <RoleChoice value={roles} onValue={setRoles} />
    </FormDialog>
  );
}

export function ChangeRolesDialog({ member, onClose }: Props) {
  const t = useMessages(accessMessages);
  const [roles, setRoles] = useState(member.roles);
  const base = useBase({ roles: member.roles });
  const change = useWrite('PATCH /members/{id}', { quiet: true, success: t.saved, onSuccess: onClose });
  return (
    <FormDialog
      title={t.rolesOf(member.name)}
      action={t.save}
      write={change}
      disabled={roles.length === 0}
      onSubmit={() => change.mutate({ id: member.id, roles, base })}
      onClose={onClose}
    >
      <RoleChoice value={roles} onValue={setRoles} />
    </FormDialog>
  );
}
