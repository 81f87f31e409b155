import { useState } from 'react';
import { useBase, useWrite } from '../api';
import { useMessages } from '../i18n';
import { FormDialog, FormField, TextInput } from '../ui';
import { type ModelOutput, providerMessages } from './messages';

/** With every amount emptied, the price is removed. */
export function PriceForm({ of, onClose }: { of?: Pick<ModelOutput, 'model' | 'price'>; onClose(): void }) {
  const t = useMessages(providerMessages);
  const [model, setModel] = useState(of?.model ?? '');
  const [input, setInput] = useState(String(of?.price?.input ?? ''));
  const [output, setOutput] = useState(String(of?.price?.output ?? ''));
  const [cached, setCached] = useState(String(of?.price?.cached ?? ''));
  const base = useBase({ price: of?.price });
  const labels = { ...t, cached: t.cachedInput };
  const save = useWrite('PATCH /models/{model}', { quiet: true, labels, onSuccess: onClose });
  const required = Boolean(input || output || cached || !of?.price);
  const price = required
    ? { input: Number(input), output: Number(output), cached: cached ? Number(cached) : undefined }
    : null;
  const amount = { type: 'number', min: 0, step: 'any' };

  return (
    <FormDialog
      title={t.setPrice}
      description={t.priceHint}
      action={t.save}
      write={save}
      onSubmit={() => save.mutate({ model, price, base })}
      onClose={onClose}
    >
      <FormField label={t.model}>
        <TextInput
          required
          disabled={Boolean(of)}
          placeholder="deepseek/deepseek-flash"
          value={model}
          onValue={setModel}
        />
      </FormField>
      <div className="grid gap-4 sm:grid-cols-3">
        <FormField label={t.input}>
          <TextInput {...amount} required={required} value={input} onValue={setInput} />
        </FormField>
        <FormField label={t.output}>
          <TextInput {...amount} required={required} value={output} onValue={setOutput} />
        </FormField>
        <FormField label={t.cachedInput}>
          <TextInput {...amount} placeholder={input} value={cached} onValue={setCached} />
        </FormField>
      </div>
    </FormDialog>
  );
}
