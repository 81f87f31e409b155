'use client';

import { Link2, Plus, Shield, UserMinus } from 'lucide-react';
import { useState } from 'react';
import { useList, useMay, useMe, useWrite } from '../api';
import { useMessages } from '../i18n';
import { Badge, DataTable, DialogButton, Menu, MenuItem, PageLayout, PersonView } from '../ui';
import {
  ChangeRolesDialog,
  InviteLinkDialog,
  InviteMemberDialog,
  type MemberOutput,
  RemoveMemberDialog,
} from './member-dialogs';
import { accessMessages } from './messages';
import { RoleBadges } from './roles';

function MemberMenu({ member }: { member: MemberOutput }) {
  const t = useMessages(accessMessages);
  const [open, setOpen] = useState<'roles' | 'remove'>();
  const link = useWrite('POST /members/{id}/invite');
  const close = () => setOpen(undefined);
  return (
    <>
      <Menu>
        <MenuItem icon={Shield} onSelect={() => setOpen('roles')}>
          {t.changeRoles}
        </MenuItem>
        <MenuItem icon={Link2} onSelect={() => link.mutate({ id: member.id })}>
          {t.newLink}
        </MenuItem>
        <MenuItem icon={UserMinus} danger onSelect={() => setOpen('remove')}>
          {t.remove}
        </MenuItem>
      </Menu>
      {open === 'roles' && <ChangeRolesDialog member={member} onClose={close} />}
      {open === 'remove' && <RemoveMemberDialog member={member} onClose={close} />}
      {link.data && <InviteLinkDialog name={member.name} link={link.data.inviteLink} onClose={link.reset} />}
    </>
  );
}

export function MembersPage() {
  const t = useMessages(accessMessages);
  const me = useMe();
  const manages = useMay('member:manage');
  const members = useList('GET /members', {});
  return (
    <PageLayout
      title={t.members}
      description={t.membersIntro}
      actions={
        <DialogButton
          variant="primary"
          icon={Plus}
          permission="member:manage"
          dialog={(close) => <InviteMemberDialog onClose={close} />}
        >
          {t.invite}
        </DialogButton>
      }
    >
      <DataTable
        label={t.members}
        rows={members.items}
        query={members}
        columns={[
          {
            header: t.member,
            className: 'w-3/5 max-w-0',
            cell: ({ id, name, email, invited }) => (
              <span className="flex items-center gap-2">
                <PersonView name={name} detail={email} />
                {id === me.id && <Badge>{t.you}</Badge>}
                {invited && <Badge tone="warn">{t.invited}</Badge>}
              </span>
            ),
          },
          { header: t.roles, cell: ({ roles }) => <RoleBadges roles={roles} /> },
          {
            header: '',
            align: 'right',
            className: 'w-12 pl-0',
            cell: (member) => manages && <MemberMenu member={member} />,
          },
        ]}
      />
    </PageLayout>
  );
}
