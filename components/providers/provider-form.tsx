import { useState } from 'react';
import { type Output, useBase, useWrite } from '../api';
import { useMessages } from '../i18n';
import { FormDialog, FormField, Select, TextInput } from '../ui';
import { kindNames, type ProviderOutput, providerMessages } from './messages';

type Props = { list: Output<'GET /providers'>; editing?: ProviderOutput; onSaved(id: string): void; onClose(): void };

export function ProviderForm({ list: { items, presets }, editing, onSaved, onClose }: Props) {
  const t = useMessages(providerMessages);
  const names = useMessages(kindNames);
  const [kind, setKind] = useState(editing?.kind ?? 'openai');
  // Until they are typed in, these follow the kind.
  const [typedId, setId] = useState(editing?.id);
  const [typedUrl, setUrl] = useState(editing?.baseUrl);
  const [apiKey, setApiKey] = useState('');
  const id = typedId ?? kind;
  const baseUrl = typedUrl ?? presets.find((preset) => preset.kind === kind)?.baseUrl ?? '';
  const keepsKey = editing?.hasKey && !editing.needsKey && editing.baseUrl === baseUrl;
  const base = useBase(editing ? { kind: editing.kind, baseUrl: editing.baseUrl, updatedAt: editing.updatedAt } : null);
  const labels = { ...t, baseUrl: t.address, apiKey: t.key };
  const save = useWrite('PUT /providers/{id}', { quiet: true, labels, onSuccess: (saved) => onSaved(saved.id) });
  const taken = !editing && !save.isPending && items.some((provider) => provider.id === id);

  return (
    <FormDialog
      title={editing ? t.editTitle(id) : t.add}
      action={t.save}
      write={save}
      disabled={taken}
      onSubmit={() => save.mutate({ id, base, kind, baseUrl, apiKey: keepsKey ? apiKey || undefined : apiKey })}
      onClose={onClose}
    >
      <FormField label={t.kind}>
        <Select
          value={kind}
          onValue={setKind}
          options={presets.map(({ kind: value }) => ({ value, label: names[value] }))}
        />
      </FormField>
      {!editing && (
        <FormField label={t.id} hint={t.idHint(id)} error={taken ? t.idTaken : undefined}>
          <TextInput required maxLength={120} value={id} onValue={setId} />
        </FormField>
      )}
      <FormField label={t.address}>
        <TextInput
          required
          type="url"
          placeholder={kind === 'azure' ? 'https://NAME.openai.azure.com' : undefined}
          value={baseUrl}
          onValue={setUrl}
        />
      </FormField>
      <FormField
        label={t.key}
        hint={editing?.needsKey ? t.needsKey : keepsKey ? t.keyKept : editing?.hasKey ? t.keyAgain : t.keyOptional}
      >
        <TextInput type="password" autoComplete="new-password" value={apiKey} onValue={setApiKey} />
      </FormField>
    </FormDialog>
  );
}
