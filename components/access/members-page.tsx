'use client';

import { Link2, Shield, UserMinus } from 'lucide-react';
import { useList, useMay, useMe, useWrite } from '../api';
import { useMessages } from '../i18n';
import { AddButton, Badge, DataTable, Menu, MenuItem, PageLayout, PersonView, RemoveDialog } from '../ui';
import { ChangeRolesDialog, InviteLinkDialog, InviteMemberDialog, type MemberOutput } from './member-dialogs';
import { accessMessages } from './messages';
import { RoleBadges } from './roles';

function MemberMenu({ member }: { member: MemberOutput }) {
  const t = useMessages(accessMessages);
  const link = useWrite('POST /members/{id}/invite');
  const remove = (close: () => void) => (
    <RemoveDialog
      route="DELETE /members/{id}"
      input={{ id: member.id }}
      title={t.removeTitle(member.name)}
      description={t.removeHint}
      onClose={close}
    />
  );
  return (
    <>
      <Menu>
        <MenuItem icon={Shield} dialog={(close) => <ChangeRolesDialog member={member} onClose={close} />}>
          {t.changeRoles}
        </MenuItem>
        <MenuItem icon={Link2} onSelect={() => link.mutate({ id: member.id })}>
          {t.newLink}
        </MenuItem>
        <MenuItem icon={UserMinus} danger dialog={remove}>
          {t.remove}
        </MenuItem>
      </Menu>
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
        <AddButton permission="member:manage" dialog={(close) => <InviteMemberDialog onClose={close} />}>
          {t.invite}
        </AddButton>
      }
    >
      <DataTable
        label={t.members}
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
