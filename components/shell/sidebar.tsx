import { ChevronsUpDown, LogOut, Plus, Search, UserRound } from 'lucide-react';
import Link from 'next/link';
import { usePathname, useRouter } from 'next/navigation';
import { useState } from 'react';
import { ROLE_NAMES } from '@/lib/domain/access/permissions';
import { signOut } from '../access/login-calls';
import { openProject } from '../access/session-gate';
import { useMe, useWrite } from '../api';
import { useLocale, useMessages } from '../i18n';
import { useInboxCount } from '../inbox/use-inbox-count';
import {
  Badge,
  FormDialog,
  FormField,
  Kbd,
  Menu,
  MenuItem,
  MenuLabel,
  MenuSeparator,
  PersonView,
  TextInput,
} from '../ui';
import { Logo } from '../ui/logo';
import { Switches } from '../ui/switches';
import { shellMessages } from './messages';
import { useSidebarGroups } from './navigation';

function NewProjectDialog({ onClose }: { onClose(): void }) {
  const t = useMessages(shellMessages);
  const [name, setName] = useState('');
  const [id, setId] = useState('');
  const create = useWrite('POST /projects', { quiet: true, onSuccess: (project) => openProject(project.id) });
  return (
    <FormDialog
      title={t.newProject}
      description={t.projectHint}
      action={t.create}
      write={create}
      onSubmit={() => create.mutate({ id, name })}
      onClose={onClose}
    >
      <FormField label={t.name}>
        <TextInput required maxLength={100} value={name} onValue={setName} />
      </FormField>
      <FormField label={t.id} hint={t.idHint}>
        <TextInput required maxLength={40} value={id} onValue={setId} />
      </FormField>
    </FormDialog>
  );
}

function AccountMenu() {
  const t = useMessages(shellMessages);
  const locale = useLocale();
  const me = useMe();
  const router = useRouter();
  const mayCreate = me.projects.some(({ id, roles }) => id === 'default' && roles.includes('admin'));
  const trigger = (
    <button type="button" className="flex items-center justify-between gap-1 rounded-md px-2 py-1.5 hover:bg-hover">
      <PersonView name={me.name} detail={me.roles.map((role) => ROLE_NAMES[role][locale]).join(' · ')} />
      <ChevronsUpDown className="size-3.5 text-faint" />
    </button>
  );
  return (
    <Menu trigger={trigger} align="start" className="w-52">
      <MenuLabel>{me.email}</MenuLabel>
      <MenuItem icon={UserRound} onSelect={() => router.push('/settings/account')}>
        {t.account}
      </MenuItem>
      <MenuItem icon={LogOut} onSelect={() => signOut(locale)}>
        {t.signOut}
      </MenuItem>
      {(me.projects.length > 1 || mayCreate) && (
        <>
          <MenuSeparator />
          <MenuLabel>{t.project}</MenuLabel>
          {me.projects.map(({ id, name }) => (
            <MenuItem key={id} checked={id === me.project} onSelect={() => openProject(id)}>
              {name}
            </MenuItem>
          ))}
          {mayCreate && (
            <MenuItem icon={Plus} dialog={(close) => <NewProjectDialog onClose={close} />}>
              {t.newProject}
            </MenuItem>
          )}
        </>
      )}
    </Menu>
  );
}

export function Sidebar({ onSearch, onNavigate }: { onSearch(): void; onNavigate?(): void }) {
  const t = useMessages(shellMessages);
  const locale = useLocale();
  const { project, projects } = useMe();
  const waiting = useInboxCount();
  // An app's own prompts are listed under Prompts.
  const section = `/${usePathname().split('/')[1]?.replace('observed-', '')}`;
  return (
    <div className="flex h-full flex-col gap-3 overflow-y-auto bg-canvas p-3 *:shrink-0">
      <Link href="/" prefetch={false} onClick={onNavigate} className="flex h-8 items-center px-1.5">
        <Logo />
        {projects.length > 1 && (
          <span className="ml-2 truncate text-muted">/ {projects.find(({ id }) => id === project)?.name}</span>
        )}
      </Link>
      <button
        type="button"
        onClick={onSearch}
        className="flex h-8 items-center gap-2 rounded-md border bg-surface px-2 text-faint shadow-control hover:text-ink"
      >
        <Search />
        <span className="flex-1 text-left">{t.search}</span>
        <Kbd>{/Mac|iP/.test(navigator.platform) ? '⌘ K' : 'Ctrl K'}</Kbd>
      </button>
      <nav aria-label={t.navigation} className="flex flex-1 flex-col gap-3">
        {useSidebarGroups().map((entries) => (
          <div key={entries[0]?.href} className="flex flex-col gap-px">
            {entries.map(({ href, icon: Icon, name }) => (
              <Link
                key={href}
                href={href}
                prefetch={false}
                onClick={onNavigate}
                aria-current={section === href ? 'page' : undefined}
                className="flex h-8 items-center gap-2.5 rounded-md px-2 font-medium text-muted hover:bg-hover hover:text-ink aria-[current]:bg-line/80 aria-[current]:text-ink"
              >
                <Icon />
                {name[locale]}
                {href === '/inbox' && waiting > 0 && (
                  <Badge tone="accent" className="ml-auto">
                    {waiting}
                  </Badge>
                )}
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <div className="flex flex-col gap-1">
        <Switches />
        <AccountMenu />
      </div>
    </div>
  );
}
