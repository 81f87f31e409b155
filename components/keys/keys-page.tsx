'use client';

import { KeyRound, Lock } from 'lucide-react';
import { useState } from 'react';
import { type Item, useList } from '../api';
import { environmentName, useFormat, useLocale, useMessages } from '../i18n';
import {
  AddButton,
  Badge,
  DataTable,
  EmptyCard,
  EmptyState,
  LinkButton,
  Menu,
  MenuItem,
  PageLayout,
  PersonView,
  RemoveDialog,
  useLock,
} from '../ui';
import { CreateKeyDialog, RotateKeyDialog } from './key-dialogs';
import { keyMessages } from './messages';

type Key = Item<'GET /keys'>;

function KeyState({ of: { id, name, revokedAt, expiresAt }, onRotate }: { of: Key; onRotate(): void }) {
  const t = useMessages(keyMessages);
  const revoke = (close: () => void) => (
    <RemoveDialog
      route="DELETE /keys/{id}"
      input={{ id }}
      title={t.revokeTitle(name)}
      description={t.revokeHint}
      action={t.revoke}
      onClose={close}
    />
  );
  if (revokedAt) return <Badge>{t.revoked}</Badge>;
  if (expiresAt && Date.parse(expiresAt) < Date.now()) return <Badge tone="warn">{t.expired}</Badge>;
  return (
    <Menu>
      <MenuItem onSelect={onRotate}>{t.rotate}</MenuItem>
      <MenuItem danger dialog={revoke}>
        {t.revoke}
      </MenuItem>
    </Menu>
  );
}

function KeyTable({ onRotate }: { onRotate(key: Key): void }) {
  const t = useMessages(keyMessages);
  const format = useFormat();
  const locale = useLocale();
  const keys = useList('GET /keys', {});
  const limitsOf = ({ limits: { requestsPerMinute, spendPerDay } }: Key) =>
    [requestsPerMinute && t.rate(format.number(requestsPerMinute)), spendPerDay && t.spend(format.number(spendPerDay))]
      .filter(Boolean)
      .join(' · ');
  return (
    <DataTable
      label={t.keys}
      query={keys}
      empty={
        <EmptyState
          icon={KeyRound}
          title={t.none}
          actions={<LinkButton href="/connect">{t.connect}</LinkButton>}
          description={t.noneHint}
        />
      }
      columns={[
        {
          header: t.name,
          cell: ({ name, hint, expiresAt }) => (
            <>
              <p className="wrap-anywhere font-medium">{name}</p>
              <p className="font-mono text-faint text-xs">{hint}…</p>
              {expiresAt && <p className="text-muted text-xs md:hidden">{t.until(format.dateTime(expiresAt))}</p>}
            </>
          ),
        },
        {
          header: t.scope,
          cell: ({ scope, environment, defaultPrompt, provider, models }) => (
            <>
              <p>
                {t[scope]} · {environmentName(environment, locale)}
              </p>
              <p className="wrap-anywhere line-clamp-3 max-w-xs text-faint text-xs" title={models.join(', ')}>
                {defaultPrompt && t.answersWith(defaultPrompt)}
                {provider && `${t.passesTo(provider)} · ${models.join(', ') || t.anyModel}`}
              </p>
            </>
          ),
        },
        { header: t.limits, from: 'lg', className: 'text-muted', cell: (key) => limitsOf(key) || t.noLimit },
        {
          header: t.expires,
          from: 'md',
          className: 'text-muted',
          cell: ({ expiresAt }) => (expiresAt ? format.dateTime(expiresAt) : t.never),
        },
        {
          header: t.created,
          from: 'md',
          cell: ({ owner, createdAt }) => <PersonView name={owner} detail={format.date(createdAt)} />,
        },
        { header: '', align: 'right', cell: (key) => <KeyState of={key} onRotate={() => onRotate(key)} /> },
      ]}
    />
  );
}

export function KeysPage() {
  const t = useMessages(keyMessages);
  const lock = useLock('key:manage');
  const [rotating, setRotating] = useState<Key>();
  return (
    <PageLayout
      title={t.keys}
      description={t.intro}
      actions={
        <AddButton permission="key:manage" dialog={(close) => <CreateKeyDialog onClose={close} />}>
          {t.create}
        </AddButton>
      }
    >
      {lock ? <EmptyCard icon={Lock} title={lock} /> : <KeyTable onRotate={setRotating} />}
      {rotating && <RotateKeyDialog id={rotating.id} name={rotating.name} onClose={() => setRotating(undefined)} />}
    </PageLayout>
  );
}
