import { useState } from 'react';
import { DAY_MS } from '@/lib/domain/time';
import { useWrite } from '../api';
import { EnvironmentField } from '../environments/environment-select';
import { useMessages } from '../i18n';
import { PromptSelect } from '../prompts/prompt-select';
import { ProviderSelect } from '../providers/provider-select';
import { bindFields, FormDialog, FormField, optionsFor, RadioCards, SecretDialog, Select, TextInput } from '../ui';
import { keyMessages } from './messages';

const LIFETIMES_IN_DAYS = [7, 30, 90, 365];
const numberIn = (text: string) => (text ? Number(text) : undefined);

export function CreateKeyDialog({ onClose }: { onClose(): void }) {
  const t = useMessages(keyMessages);
  const [scope, setScope] = useState<'runtime' | 'deploy'>('runtime');
  const [form, setForm] = useState({
    name: '',
    environment: 'production',
    otherwise: 'refuse',
    prompt: '',
    provider: '',
    models: '',
    perMinute: '',
    perDay: '',
    days: '',
  });
  const bind = bindFields(form, setForm);
  const create = useWrite('POST /keys', { quiet: true, labels: { provider: t.provider, models: t.models } });
  const otherwise = scope === 'runtime' ? form.otherwise : 'refuse';
  const models = form.models.match(/[^\s,，、]+/g) ?? undefined;
  const isUnchosen = (otherwise === 'passThrough' && !form.provider) || (otherwise === 'useDefault' && !form.prompt);
  const submit = () =>
    create.mutate({
      name: form.name,
      scope,
      environment: form.environment,
      expiresAt: form.days ? new Date(Date.now() + Number(form.days) * DAY_MS).toISOString() : undefined,
      ...(otherwise === 'passThrough' && { provider: form.provider, models }),
      ...(otherwise === 'useDefault' && { defaultPrompt: form.prompt }),
      ...(scope === 'runtime' && {
        limits: { requestsPerMinute: numberIn(form.perMinute), spendPerDay: numberIn(form.perDay) },
      }),
    });

  if (create.data)
    return <SecretDialog title={t.copyNow} description={t.shownOnce} secret={create.data.key} onClose={onClose} />;
  return (
    <FormDialog
      title={t.create}
      action={t.create}
      write={create}
      disabled={isUnchosen}
      onSubmit={submit}
      onClose={onClose}
    >
      <FormField label={t.name}>
        <TextInput required maxLength={100} placeholder={t.namePlaceholder} {...bind('name')} />
      </FormField>
      <RadioCards
        label={t.scope}
        value={scope}
        onValue={setScope}
        options={[
          { value: 'runtime', label: t.runtime, hint: t.runtimeHint },
          { value: 'deploy', label: t.deploy, hint: t.deployHint },
        ]}
      />
      <div className="grid grid-cols-2 gap-4">
        <EnvironmentField {...bind('environment')} />
        <FormField label={t.expires}>
          <Select
            {...bind('days')}
            none={t.never}
            options={LIFETIMES_IN_DAYS.map((days) => ({ value: String(days), label: t.days(days) }))}
          />
        </FormField>
        {scope === 'runtime' && (
          <>
            <FormField label={t.otherwise} className="col-span-2">
              <Select<string> {...bind('otherwise')} options={optionsFor(['refuse', 'passThrough', 'useDefault'], t)} />
            </FormField>
            {otherwise === 'passThrough' && (
              <>
                <FormField label={t.provider} hint={t.providerHint}>
                  <ProviderSelect {...bind('provider')} />
                </FormField>
                <FormField label={t.models} hint={t.modelsHint}>
                  <TextInput placeholder={t.anyModel} {...bind('models')} />
                </FormField>
              </>
            )}
            {otherwise === 'useDefault' && (
              <FormField label={t.defaultPrompt} hint={t.defaultPromptHint} className="col-span-2">
                <PromptSelect {...bind('prompt')} />
              </FormField>
            )}
            <FormField label={t.perMinute}>
              <TextInput type="number" min={1} placeholder={t.noLimit} {...bind('perMinute')} />
            </FormField>
            <FormField label={t.perDay} hint={t.perDayHint}>
              <TextInput type="number" min={0.01} step={0.01} placeholder={t.noLimit} {...bind('perDay')} />
            </FormField>
          </>
        )}
      </div>
    </FormDialog>
  );
}

const GRACE_MINUTES = [
  ['now', 0],
  ['hour', 60],
  ['day', 1440],
  ['week', 10_080],
] as const;

export function RotateKeyDialog({ id, name, onClose }: { id: string; name: string; onClose(): void }) {
  const t = useMessages(keyMessages);
  const [grace, setGrace] = useState('60');
  const rotate = useWrite('POST /keys/{id}/rotate', { quiet: true });
  if (rotate.data)
    return <SecretDialog title={t.copyNow} description={t.shownOnce} secret={rotate.data.key} onClose={onClose} />;
  return (
    <FormDialog
      title={t.rotateTitle(name)}
      action={t.rotate}
      write={rotate}
      onSubmit={() => rotate.mutate({ id, graceMinutes: Number(grace) })}
      onClose={onClose}
    >
      <FormField label={t.grace}>
        <Select
          value={grace}
          onValue={setGrace}
          options={GRACE_MINUTES.map(([label, minutes]) => ({ value: String(minutes), label: t[label] }))}
        />
      </FormField>
    </FormDialog>
  );
}
