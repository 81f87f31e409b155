import { Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { useState } from 'react';
import { hrefTo, useWrite } from '@/components/api';
import { environmentName, useFormat, useLocale, useMessages } from '@/components/i18n';
import {
  Button,
  Callout,
  Card,
  Confirm,
  Menu,
  MenuItem,
  optionsFor,
  PageLayout,
  RelativeTime,
  RemoveDialog,
  Stat,
  Tabs,
} from '@/components/ui';
import { ChannelDialog } from './channel-dialog';
import { ChannelFilesCard } from './files';
import { MessageTable } from './message-table';
import { wechatMessages } from './messages';
import { ChannelSetupSteps } from './set-up';
import { type ChannelOutput, ChannelStateBadge, isTroubled } from './state-badge';
import { ChannelValuesCard } from './values';

export const CHANNEL_LIST_HREF = '/settings/wechat';

function Controls({ channel }: { channel: ChannelOutput }) {
  const t = useMessages(wechatMessages);
  const router = useRouter();
  const { id, name, enabled } = channel;
  const [dialog, setDialog] = useState<'edit' | 'pause' | 'remove'>();
  const close = () => setDialog(undefined);
  const change = useWrite('PATCH /channels/{id}', { onSuccess: close });
  return (
    <>
      <Button icon={Pencil} permission="connection:manage" onClick={() => setDialog('edit')}>
        {t.edit}
      </Button>
      <Menu>
        <MenuItem
          icon={enabled ? Pause : Play}
          permission="connection:manage"
          onSelect={() => (enabled ? setDialog('pause') : change.mutate({ id, enabled: true }))}
        >
          {enabled ? t.pause : t.resume}
        </MenuItem>
        <MenuItem icon={Trash2} permission="connection:manage" danger onSelect={() => setDialog('remove')}>
          {t.remove}
        </MenuItem>
      </Menu>
      {dialog === 'edit' && <ChannelDialog channel={channel} onClose={close} />}
      {dialog === 'pause' && (
        <Confirm
          title={t.pauseTitle}
          description={t.pauseHint}
          action={t.pause}
          write={change}
          onConfirm={() => change.mutate({ id, enabled: false })}
          onClose={close}
        />
      )}
      {dialog === 'remove' && (
        <RemoveDialog
          route="DELETE /channels/{id}"
          input={{ id }}
          title={t.removeTitle(name)}
          description={t.removeHint}
          onDone={() => router.replace(CHANNEL_LIST_HREF)}
          onClose={close}
        />
      )}
    </>
  );
}

function Figures({ channel: { syncedAt, waiting, received, failed } }: { channel: ChannelOutput }) {
  const t = useMessages(wechatMessages);
  const format = useFormat();
  return (
    <Card>
      <div className="grid grid-cols-2 gap-4 sm:grid-cols-4">
        <Stat label={t.lastSync} value={syncedAt ? <RelativeTime at={syncedAt} /> : t.never} />
        <Stat label={t.waiting} value={format.number(waiting)} />
        <Stat label={t.received} value={format.number(received)} />
        <Stat label={t.failed} value={format.number(failed)} tone={failed ? 'danger' : undefined} />
      </div>
    </Card>
  );
}

export function ChannelPage({ channel }: { channel: ChannelOutput }) {
  const t = useMessages(wechatMessages);
  const environment = environmentName(channel.environment, useLocale());
  const { id, prompt, account, error, errorAt } = channel;
  const [tab, setTab] = useState<'messages' | 'files' | 'setUp'>(account ? 'messages' : 'setUp');
  return (
    <PageLayout
      title={channel.name}
      description={`${prompt} · ${environment}`}
      back={{ href: CHANNEL_LIST_HREF, label: t.title }}
      badges={<ChannelStateBadge channel={channel} />}
      actions={<Controls channel={channel} />}
    >
      {channel.needsKey && <Callout tone="danger">{t.needsKey}</Callout>}
      {!channel.isLive && (
        <Callout tone="warn" link={{ href: hrefTo('/prompts', prompt), label: t.openPrompt }}>
          {t.notLive(environment)}
        </Callout>
      )}
      {account && <Figures channel={channel} />}
      {errorAt && !channel.needsKey && (
        <Callout
          tone={isTroubled(channel) ? 'danger' : 'neutral'}
          title={
            <>
              {t.lastError} · <RelativeTime at={errorAt} />
            </>
          }
        >
          {error}
        </Callout>
      )}
      <Tabs value={tab} onValue={setTab} tabs={optionsFor(['messages', 'files', 'setUp'], t)}>
        {tab === 'messages' && <MessageTable id={id} />}
        {tab === 'files' && <ChannelFilesCard channel={channel} />}
        {tab === 'setUp' && (
          <div className="flex flex-col gap-5">
            <ChannelSetupSteps channel={channel} />
            <ChannelValuesCard key={prompt} channel={channel} />
            <Callout className="max-w-3xl">{t.untried}</Callout>
          </div>
        )}
      </Tabs>
    </PageLayout>
  );
}
