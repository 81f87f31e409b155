import { type ReactNode, useState } from 'react';
import { useBase, useWrite } from '@/components/api';
import { EnvironmentField } from '@/components/environments/environment-select';
import { useMessages } from '@/components/i18n';
import { PromptSelect } from '@/components/prompts/prompt-select';
import { bindFields, FormDialog, FormField, Steps, Switch, TextInput } from '@/components/ui';
import { wechatMessages } from './messages';
import type { ChannelOutput } from './state-badge';

type Props = { channel?: ChannelOutput; onSaved?(id: string): void; onClose(): void };

const fields = (content: ReactNode, hint?: string) => (
  <>
    {hint}
    <div className="mt-2 mb-1 grid items-start gap-3 text-ink sm:grid-cols-2">{content}</div>
  </>
);

export function ChannelDialog({ channel, onSaved, onClose }: Props) {
  const t = useMessages(wechatMessages);
  const { name = '', prompt = '', environment = 'staging', corpId = '', apiUrl = '', staffed = true } = channel ?? {};
  const [draft, setDraft] = useState({ name, prompt, environment, corpId, apiUrl, secret: '', token: '', aesKey: '' });
  const [isStaffed, setStaffed] = useState(staffed);
  const [showsAddress, setShowsAddress] = useState(!!channel);
  const bind = bindFields(draft, setDraft);
  const create = useWrite('POST /channels', { quiet: true, onSuccess: ({ id }) => onSaved?.(id) });
  const base = useBase({ name, prompt, environment, corpId, apiUrl, staffed, secretsVersion: channel?.secretsVersion });
  const labels = { ...t, secret: 'Secret', token: 'Token', aesKey: 'EncodingAESKey' };
  const change = useWrite('PATCH /channels/{id}', { quiet: true, labels, onSuccess: onClose });

  function submit() {
    const given = { ...draft, staffed: isStaffed, apiUrl: draft.apiUrl.trim() || undefined };
    if (!channel) return create.mutate(given);
    const { secret, token, aesKey } = draft;
    const secrets = { secret: secret || undefined, token: token || undefined, aesKey: aesKey || undefined };
    change.mutate({ ...given, ...secrets, id: channel.id, base });
  }
  const keepsSecrets = channel && !channel.needsKey;
  const secretField = (label: string, field: keyof typeof draft, hint?: string) => (
    <FormField label={label} hint={keepsSecrets ? t.stored : hint}>
      <TextInput type="password" autoComplete="new-password" required={!keepsSecrets} {...bind(field)} />
    </FormField>
  );

  const who = (
    <>
      <FormField label={t.name} className="sm:col-span-2">
        <TextInput required maxLength={100} placeholder={t.nameExample} {...bind('name')} />
      </FormField>
      <FormField label={t.prompt}>
        <PromptSelect {...bind('prompt')} />
      </FormField>
      <EnvironmentField {...bind('environment')} />
      <Switch
        className="sm:col-span-2"
        label={t.staffed}
        hint={t.staffedHint}
        checked={isStaffed}
        onValue={setStaffed}
      />
    </>
  );
  const app = (
    <>
      <FormField label={t.corpId} hint={t.corpIdHint}>
        <TextInput required autoComplete="off" placeholder="ww…" {...bind('corpId')} />
      </FormField>
      {secretField('Secret', 'secret', t.secretHint)}
      {showsAddress ? (
        <FormField label={t.apiUrl} hint={t.apiUrlHint} className="sm:col-span-2">
          <TextInput type="url" required={!!channel} placeholder="https://qyapi.weixin.qq.com" {...bind('apiUrl')} />
        </FormField>
      ) : (
        <button type="button" className="link justify-self-start text-xs" onClick={() => setShowsAddress(true)}>
          {t.proxy}
        </button>
      )}
    </>
  );
  const keys = (
    <>
      {secretField('Token', 'token')}
      {secretField('EncodingAESKey', 'aesKey')}
    </>
  );
  return (
    <FormDialog
      size="lg"
      title={channel ? channel.name : t.connect}
      action={channel ? t.save : t.next}
      write={channel ? change : create}
      disabled={!draft.prompt}
      onSubmit={submit}
      onClose={onClose}
    >
      <Steps
        vertical
        steps={[
          { label: t.stepWho, state: 'current', detail: fields(who) },
          { label: t.stepApp, state: 'current', detail: fields(app, channel ? undefined : t.stepAppHint) },
          { label: t.stepKeys, state: 'current', detail: fields(keys, channel ? undefined : t.stepKeysHint) },
        ]}
      />
    </FormDialog>
  );
}
