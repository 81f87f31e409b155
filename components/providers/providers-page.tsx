'use client';

import { GraduationCap, type LucideIcon, Pencil, Plus, Server, Trash2 } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useRead, useWrite } from '../api';
import { useMessages } from '../i18n';
import { Badge, Button, Card, Code, Confirm, Loaded, Menu, MenuItem, PageLayout } from '../ui';
import { ConnectionTest } from './connection-test';
import { kindNames, type ProviderOutput, providerMessages } from './messages';
import { ModelTable } from './model-table';
import { ProviderForm } from './provider-form';
import { UsageTable } from './usage-table';

type Open = { dialog: 'form'; editing?: ProviderOutput } | { dialog: 'test'; id: string };
type LineProps = { icon: LucideIcon; name: string; badges: ReactNode; detail: ReactNode; children?: ReactNode };

const Line = ({ icon: Icon, name, badges, detail, children }: LineProps) => (
  <li className="flex items-center gap-3 px-4 py-3">
    <span className="grid size-8 shrink-0 place-items-center rounded-md border bg-subtle text-muted max-sm:hidden">
      <Icon />
    </span>
    <div className="min-w-0 flex-1">
      <p className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <span className="wrap-anywhere font-medium">{name}</span>
        {badges}
      </p>
      <p className="wrap-anywhere mt-0.5 text-muted text-xs">{detail}</p>
    </div>
    {children}
  </li>
);

function RemoveProvider({ id, onClose }: { id: string; onClose(): void }) {
  const t = useMessages(providerMessages);
  const remove = useWrite('DELETE /providers/{id}', { quiet: true, onSuccess: onClose });
  const warned = remove.error?.problem.code === 'provider_in_use';
  return (
    <Confirm
      danger
      title={t.removeTitle(id)}
      description={t.removeHint}
      action={warned ? t.removeAnyway : t.remove}
      write={remove}
      onConfirm={() => remove.mutate({ id, force: String(warned) })}
      onClose={onClose}
    >
      {warned && Boolean(remove.error?.problem.values?.keys) && (
        <Link href="/settings/keys" className="link">
          {t.openKeys}
        </Link>
      )}
    </Confirm>
  );
}

export function ProvidersPage() {
  const t = useMessages(providerMessages);
  const names = useMessages(kindNames);
  const providers = useRead('GET /providers', { limit: 1000 });
  const [open, setOpen] = useState<Open>();
  const close = () => setOpen(undefined);

  const lineOf = (provider: ProviderOutput) => {
    const { id, kind, baseUrl, hasKey, needsKey } = provider;
    const remove = (onClose: () => void) => <RemoveProvider id={id} onClose={onClose} />;
    return (
      <Line
        key={id}
        icon={Server}
        name={id}
        badges={
          <>
            <Badge>{names[kind]}</Badge>
            {needsKey && <Badge tone="danger">{t.needsKey}</Badge>}
          </>
        }
        detail={needsKey ? baseUrl : `${baseUrl} · ${hasKey ? t.keyStored : t.noKey}`}
      >
        <Button size="sm" permission="model:operate" onClick={() => setOpen({ dialog: 'test', id })}>
          {t.test}
        </Button>
        <Menu>
          <MenuItem
            icon={Pencil}
            permission="connection:manage"
            onSelect={() => setOpen({ dialog: 'form', editing: provider })}
          >
            {t.edit}
          </MenuItem>
          <MenuItem icon={Trash2} danger permission="connection:manage" dialog={remove}>
            {t.remove}
          </MenuItem>
        </Menu>
      </Line>
    );
  };

  return (
    <PageLayout
      title={t.title}
      description={t.intro}
      actions={
        <Button
          variant="primary"
          icon={Plus}
          permission="connection:manage"
          onClick={() => setOpen({ dialog: 'form' })}
        >
          {t.add}
        </Button>
      }
    >
      <Loaded query={providers}>
        {(list) => (
          <Card flush>
            <ul className="divide-y">
              {list.items.map(lineOf)}
              <Line
                icon={GraduationCap}
                name={t.practiceModel}
                badges={
                  <>
                    <Badge tone="accent">{t.builtIn}</Badge>
                    <Code>practice/nearest</Code>
                  </>
                }
                detail={t.practiceHint}
              />
            </ul>
            {open?.dialog === 'form' && (
              <ProviderForm
                list={list}
                editing={open.editing}
                onSaved={(id) => setOpen({ dialog: 'test', id })}
                onClose={close}
              />
            )}
          </Card>
        )}
      </Loaded>
      <ModelTable />
      <UsageTable />
      {open?.dialog === 'test' && <ConnectionTest id={open.id} onClose={close} />}
    </PageLayout>
  );
}
