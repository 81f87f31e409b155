'use client';

import { Link2, Plus, Shield, UserMinus } from 'lucide-react';
import { useState } from 'react';
import { useList, useMay, useMe, useWrite } from '../api';
import { common, useMessages } from '../i18n';
import { Badge, Button, Menu, MenuItem, Page, Person, Table } from '../ui';
import { ChangeRoles, InviteLink, InviteMember, type Member, RemoveMember } from './member-dialogs';
import { messages } from './messages';
import { RoleBadges } from './roles';

function MemberMenu({ member }: { member: Member }) {
  const t = useMessages(messages);
  const c = useMessages(common);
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
          {c.remove}
        </MenuItem>
      </Menu>
      {open === 'roles' && <ChangeRoles member={member} onClose={close} />}
      {open === 'remove' && <RemoveMember member={member} onClose={close} />}
      {link.data && <InviteLink name={member.name} link={link.data.inviteLink} onClose={link.reset} />}
    </>
  );
}

export function MembersPage() {
  const t = useMessages(messages);
  const me = useMe();
  const manages = useMay('member:manage');
  const members = useList('GET /members', {});
  const [inviting, setInviting] = useState(false);
  return (
    <Page
      title={t.members}
      description={t.membersIntro}
      actions={
        <Button variant="primary" icon={Plus} permission="member:manage" onClick={() => setInviting(true)}>
          {t.invite}
        </Button>
      }
    >
      <Table
        label={t.members}
        rows={members.items}
        query={members}
        rowKey={({ id }) => id}
        columns={[
          {
            header: t.member,
            className: 'w-3/5 max-w-0',
            cell: ({ id, name, email, invited }) => (
              <span className="flex items-center gap-2">
                <Person name={name} detail={email} />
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
      {inviting && <InviteMember onClose={() => setInviting(false)} />}
    </Page>
  );
}
