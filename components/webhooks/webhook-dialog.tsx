import { useState } from 'react';
import { defaultTopics, WebhookKind, WebhookTopic } from '@/lib/domain/notifications/topics';
import { type Item, useBase, useWrite } from '../api';
import { useLocale, useMessages } from '../i18n';
import { Checkbox, cn, FormDialog, FormField, optionsFor, SecretDialog, Segmented, Select, TextInput } from '../ui';
import { AddressFields, webhookBase, webhookDraft, webhookInput } from './address-fields';
import { webhookMessages } from './messages';

export type WebhookOutput = Item<'GET /webhooks'>;

type Props = { webhook?: WebhookOutput; firstKind?: WebhookKind; taken?: string[]; onClose(): void };

const LANGUAGES = [
  { value: 'zh', label: '中文' },
  { value: 'en', label: 'English' },
] as const;

export function WebhookDialog({ webhook, firstKind = 'signed', taken = [], onClose }: Props) {
  const t = useMessages(webhookMessages);
  const ownLocale = useLocale();
  const [kind, setKind] = useState(webhook?.kind ?? firstKind);
  const [name, setName] = useState(webhook?.id ?? '');
  const [address, setAddress] = useState(() => webhookDraft(webhook));
  const [topics, setTopics] = useState(webhook?.topics ?? defaultTopics(firstKind));
  const [locale, setLocale] = useState(webhook?.locale ?? ownLocale);
  const offered = WebhookTopic.options.filter((topic) => kind === 'signed' || topic !== 'replies');
  const forPrompts = !webhook && firstKind === 'signed';
  const [rotate, setRotate] = useState(false);
  const base = useBase(webhook ? webhookBase(webhook) : null);
  const labels = {
    ...t,
    url: t.address,
    secret: kind === 'email' ? t.password : t.robotSecret,
    topics: t.receives,
    locale: t.language,
  };
  const save = useWrite('PUT /webhooks/{id}', { quiet: true, labels, onSuccess: ({ secret }) => secret || onClose() });
  const id = name.trim();
  const clash = !save.isPending && taken.includes(id);

  if (save.data?.secret)
    return (
      <SecretDialog title={t.secretTitle} description={t.secretHint} secret={save.data.secret} onClose={onClose} />
    );
  return (
    <FormDialog
      title={webhook ? t.edit(id) : forPrompts ? t.add : t.addReceiver}
      action={t.save}
      write={save}
      disabled={clash || !id}
      onSubmit={() =>
        save.mutate({
          id,
          base,
          kind,
          locale,
          rotate,
          topics: offered.filter((topic) => topics.includes(topic)),
          ...webhookInput(kind, address),
        })
      }
      onClose={onClose}
    >
      {!webhook && (
        <div className={cn('grid items-start gap-4', !forPrompts && 'sm:grid-cols-2')}>
          {!forPrompts && (
            <FormField label={t.kind}>
              <Select value={kind} onValue={setKind} options={optionsFor(WebhookKind.options, t)} />
            </FormField>
          )}
          <FormField label={t.name} hint={forPrompts && t.nameHint} error={clash && t.taken}>
            <TextInput
              required
              maxLength={120}
              placeholder={forPrompts ? 'crm' : 'on-call'}
              value={name}
              onValue={setName}
            />
          </FormField>
        </div>
      )}
      <AddressFields kind={kind} isStored={!!webhook} draft={address} onChange={setAddress} />
      <fieldset className="flex flex-col gap-2.5">
        <legend className="mb-2 font-medium">{forPrompts ? t.alsoGets : t.receives}</legend>
        {offered.map((topic) => (
          <Checkbox
            key={topic}
            label={t[topic]}
            hint={t[`${topic}Hint`]}
            checked={topics.includes(topic)}
            onValue={(on) => setTopics(offered.filter((other) => (other === topic ? on : topics.includes(other))))}
          />
        ))}
      </fieldset>
      {topics.length > 0 && (
        <FormField label={t.language}>
          <Segmented
            className="self-start"
            label={t.language}
            value={locale}
            onValue={setLocale}
            options={[...LANGUAGES]}
          />
        </FormField>
      )}
      {webhook?.kind === 'signed' && (
        <div className="border-t pt-4">
          <Checkbox label={t.rotate} hint={t.rotateHint} checked={rotate} onValue={setRotate} />
        </div>
      )}
    </FormDialog>
  );
}
